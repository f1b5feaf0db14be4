; The sound engine: six voices, each following a stream of commands, 60 ticks a second.
; Voices 0 to 2 play music, or BASIC's PLAY, on channels A to C. Voices 3 to 5 play effects on the
; same channels; the music voice under an effect keeps time unheard.
;
; This file has the commands that both languages use, and compiled.asm the rest.

sound_tone equ 00h                      ; + the period's high nibble, then its low byte
sound_envelope equ 10h                  ; + a shape: restarts the envelope and follows it
sound_wait equ 20h                      ; + the high bits of ticks - 1, then their low byte
sound_volume equ 40h                    ; + 0 to 15, or 16 to follow the envelope
sound_end equ 51h
sound_envelope_period equ 52h           ; then a word

voice_wait equ 0                        ; ticks to the next command: 1 to 256, then further 256s
voice_stream equ 2
voice_tone equ 4
voice_volume equ 6
voice_mixer equ 7
voice_priority equ 8
voice_bank equ 9                        ; of its stream, in a MegaROM
voice_top equ 10                        ; low address byte of the next free word of voice_returns
voice_returns equ 11
voice_size equ voice_returns + 2 * 3

variable sound_voices 6 * voice_size align 128
; Bit n is voice n.
variable sound_playing 1
; The voices whose streams were made for 50 ticks a second.
variable sound_slow 1
variable sound_phase 1

hook frame when sound_voices order 50
    if sound_can_wait
        ld a,(sound_waiting)
        add a,a
        ld (sound_waiting),a
        jr nz,.later
    endif
        ld a,(sound_playing)
        or a
        call nz,sound_frame
.later:

; A game sets this to 1 to have the time between two frames for the screen. Each frame doubles it.
variable sound_waiting 1

; Plays the frames that had to wait.
routine sound_catch_up clobbers(af) novideo
        di
.frame: ld a,(sound_waiting)
        srl a
        ld (sound_waiting),a
        jr z,.done
        ld a,(sound_playing)
        or a
        call nz,sound_frame
        jr .frame
.done:  ei
        ret

; Once in six frames at 60 Hz the slow voices miss a tick; once in five at 50 Hz the others gain one.
routine sound_frame clobbers(af) novideo
        push bc
        push de
        push hl
        if banked
        ld a,(bank_current)
        push af
        endif
        ld hl,sound_phase
        dec (hl)
        jp p,.all
        ld (hl),5
        ld a,(is_50_hz)
        rrca
        push af
        jr nc,.quick
        dec (hl)
.quick: ld a,(sound_slow)
        cpl
        call sound_tick
        pop af
        jr nc,.done
.all:   ld a,0FFh
        call sound_tick
.done:
        if banked
        pop af
        call bank_select
        endif
        pop hl
        pop de
        pop bc
        ret

; Advances those of the voices in a that are playing.
routine sound_tick in(a) clobbers(af, bc, de, hl) novideo
        ld hl,sound_playing
        and (hl)
        ld hl,sound_voices
        ld bc,1                         ; the voice's number and its bit
        ld de,voice_size
.voice: srl a
        jr nc,.next
        dec (hl)
        call z,voice_step
.next:  or a
        ret z
        add hl,de
        inc b
        sla c
        jr .voice

; Runs the commands of the voice at hl, whose number is b and whose bit is c, up to its next wait.
; While they run, ix is the voice, de its stream, and b its channel, with bit 7 set if it is unheard.
routine voice_step in(hl, b, c) clobbers(f) novideo
        inc hl
        dec (hl)
        dec hl
        ret p
        push af
        push bc
        push de
        push hl
        push hl
        ex (sp),ix
        ld e,(ix+voice_stream)
        ld d,(ix+voice_stream+1)
        hooks voice_channel
voice_command:
        ld a,(de)
        inc de
        hooks voice_command
        cp sound_volume
        jr nc,.volume
        ld h,a
        cp sound_wait
        jr nc,.wait
        cp sound_envelope
        jr nc,.envelope
        ld a,(de)
        inc de
        ld l,a
        call voice_set_tone
        jr voice_command

.envelope:
        and 0Fh
        ld l,a
        ld a,psg_envelope_shape
        call psg_set
        ld a,sound_volume + 16
.volume:
        cp sound_end
        jr z,.end
        jr nc,.period
        sub sound_volume
        call voice_set_volume
        jr voice_command

.period:
        ex de,hl
        ld e,(hl)
        inc hl
        ld d,(hl)
        inc hl
        ex de,hl
        ld a,psg_envelope_period
        call psg_set_word
        jr voice_command

.end:   xor a
        call voice_set_volume
        ld a,(sound_playing)
        xor c
        ld (sound_playing),a
        hooks voice_end
        xor a
        jr voice_short_wait

.wait:  sub sound_wait
        ld h,a
        ld a,(de)
        inc de
        jr .waiting
; Ends the step for a + 1 ticks.
voice_short_wait:
        ld h,0
.waiting:
        inc a
        ld (ix+voice_wait),a
        ld (ix+voice_wait+1),h
        ld (ix+voice_stream),e
        ld (ix+voice_stream+1),d
        pop ix
        pop hl
        pop de
        pop bc
        pop af
        ret

; Gives the voice at ix, on channel b, the period hl.
routine voice_set_tone in(hl, b) clobbers(af, l) novideo
        ld (ix+voice_tone),l
        ld (ix+voice_tone+1),h
        ld a,b
        add a,a
        ret c
        jp psg_set_word

; Gives the voice at ix, on channel b, the volume a.
routine voice_set_volume in(a, b) clobbers(af, l) novideo
        ld (ix+voice_volume),a
        ld l,a
        ld a,b
        add a,psg_volume
        ret m
        jp psg_set
