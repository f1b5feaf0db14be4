; The sound chip, and the statements of BASIC that write straight to it.

psg_noise equ 6
psg_mixer equ 7
psg_volume equ 8
psg_envelope_period equ 11
psg_envelope_shape equ 13

; Writes hl to registers a and a + 1. Interrupts must be off.
routine psg_set_word in(a, hl) clobbers(af, l) novideo
        out (psg_select_port),a
        push af
        ld a,l
        out (psg_write_port),a
        pop af
        inc a
        ld l,h
; Writes l to register a, which is not the mixer. Interrupts must be off.
entry psg_set in(a, l) clobbers(af) novideo
        out (psg_select_port),a
        ld a,l
        out (psg_write_port),a
        ret

; Writes the low six bits of l to the mixer. The top two set the directions of the joystick
; ports, and any other value than 10 can damage the chip. Interrupts must be off.
routine psg_set_mixer in(l) clobbers(af, l) novideo
        res 6,l
        set 7,l
        ld a,psg_mixer
        jp psg_set

; SOUND a,e
routine psg_sound in(a, e) clobbers(af, l) novideo
        cp psg_envelope_shape + 1
        jp nc,illegal_function_call
        ld l,e
        di
        cp psg_mixer
        jr z,.mixer
        call psg_set
        ei
        ret
.mixer: call psg_set_mixer
        ei
        ret

; BEEP: 1316 Hz for 40 ms, after which all sound is reset.
routine beep clobbers(af, bc, de, hl) novideo
        call sound_reset
        di
        xor a
        ld hl,85
        call psg_set_word
        ld l,3Eh
        call psg_set_mixer
        ld a,psg_volume
        ld l,7
        call psg_set
        ei
        ld bc,40
.delay: djnz .delay                     ; 256 turns are a millisecond
        dec c
        jr nz,.delay
        jp sound_reset

; GICINI: stops every sound, forgets PLAY's settings, and leaves the three tones enabled.
routine sound_reset clobbers(af, bc, de, hl) novideo
        di
        hooks sound_reset
        ld l,38h
        call psg_set_mixer
; Stops the music and every effect.
entry sound_stop clobbers(af, bc, de, hl) novideo
        di
        xor a
        ld (sound_playing),a
        ld (music_paused),a
        ld hl,0
        ld a,psg_volume
        call psg_set_word
        ld a,psg_volume + 2
        call psg_set
        ei
        ret
