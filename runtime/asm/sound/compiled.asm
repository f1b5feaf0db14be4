; Music and effects that were compiled at build time.

sound_jump equ 53h                      ; then a word: the distance from after it
sound_call equ 54h                      ; likewise
sound_return equ 55h
sound_mixer equ 56h                     ; + 1 for no tone, + 8 for no noise
sound_noise equ 60h                     ; + a period
sound_slide equ 80h                     ; + 16 + a change of period, from -16 to 15
sound_short_wait equ 0A0h               ; + ticks - 1, up to 32 ticks
sound_volume_wait equ 0C0h              ; + 16 * (ticks - 1) + a volume, up to 4 ticks

music_voices equ 07h

; The music voices that `sound_pause` stopped.
variable music_paused 1

; Starts the sound at hl. Its header has, for each voice: the voice's bit (with bit 7 for a slow
; stream), a priority, and the distance to the stream. A zero ends it. A voice that is playing
; something of a higher priority carries on.
routine sound_play in(hl) clobbers(af, bc, de, hl) novideo
        di
        if banked
        ld a,(bank_current)
        push af
        call far_locate
        call bank_select
        endif
.voice: ld a,(hl)
        inc hl
        or a
        jr z,.done
        ld c,a
        ld ix,sound_voices - voice_size
        ld de,voice_size
.find:  add ix,de
        rrca
        jr nc,.find
        ld b,(hl)
        inc hl
        ld e,(hl)
        inc hl
        ld d,(hl)
        inc hl
        ld a,(sound_playing)
        and c
        jr z,.start
        ld a,b
        cp (ix+voice_priority)
        jr c,.voice
.start: ld (ix+voice_priority),b
        if banked
        ld a,(bank_current)
        ld (ix+voice_bank),a
        endif
        ex de,hl
        add hl,de
        ld (ix+voice_stream),l
        ld (ix+voice_stream+1),h
        ld (ix+voice_wait),1
        push ix
        pop hl
        ld a,l
        add a,voice_returns
        ld (ix+voice_top),a
        xor a
        ld (ix+voice_wait+1),a
        ld (ix+voice_volume),a
        ld hl,sound_slow
        bit 7,c
        res 7,c
        jr z,.quick
        ld a,c
.quick: xor (hl)
        and c
        xor (hl)
        ld (hl),a
        ld hl,sound_playing
        ld a,(hl)
        or c
        ld (hl),a
        ex de,hl
        jr .voice
.done:
        if banked
        pop af
        call bank_select
        endif
        ei
        ret

; Bits 0 to 2 are the music's channels, and bits 3 to 5 the effects'.
routine sound_busy out(a) clobbers() novideo
        ld a,(sound_playing)
        ret

routine music_stop clobbers(af, bc, de, hl) novideo
        ld a,1
        call sound_pause
        xor a
        ld (music_paused),a
        ret

; Holds the music if a is not zero, and lets it go on if it is. Effects are not held.
routine sound_pause in(a) clobbers(af, bc, de, hl) novideo
        di
        ld c,a
        ld hl,music_paused
        ld a,(sound_playing)
        or (hl)
        ld b,a
        xor a
        cp c
        jr z,.split
        ld a,b
        and music_voices
.split: ld (hl),a
        xor b
        ld (sound_playing),a
        ld bc,0204h
.channel:
        call music_restore
        dec b
        srl c
        jr nz,.channel
        ei
        ret

; Unless an effect has channel b, makes it sound as its music voice, whose bit is c, last left it.
routine music_restore in(b, c) clobbers(af, hl) novideo
        ld a,c
        call voice_is_borrowed
        ret nz
        ld a,(hl)
        and c
        ld l,a
        ld a,b
        jr nz,.playing
        add a,psg_volume
        jp psg_set
.playing:
        push ix
        push de
        ld ix,sound_voices - voice_size
        ld de,voice_size
.find:  add ix,de
        dec a
        jp p,.find
        pop de
        ld l,(ix+voice_tone)
        ld h,(ix+voice_tone+1)
        call voice_set_tone
        ld a,(ix+voice_mixer)
        call voice_set_mixer
        ld a,(ix+voice_volume)
        call voice_set_volume
        pop ix
        ret

; Clears zf if an effect has the channel of the music voice whose bit is a. Leaves hl at sound_playing.
routine voice_is_borrowed in(a) out(zf) clobbers(af, hl) novideo
        add a,a
        add a,a
        add a,a
        ld hl,sound_playing
        and (hl)
        ret

hook voice_channel when sound_play order 10
        if banked
        ld a,(ix+voice_bank)
        call bank_select
        endif
        ld a,b
        sub 3
        jr nc,.channel
        ld a,c
        call voice_is_borrowed
        ld a,b
        jr z,.channel
        or 80h
.channel:
        ld b,a

hook voice_end when sound_play order 10
        ld a,c
        and 0FFh - music_voices
        rrca
        rrca
        rrca
        ld c,a
        call nz,music_restore

hook voice_command when sound_play order 10
        cp sound_jump
        jp nc,voice_compiled_command

; The rest of voice_step, for command a.
routine voice_compiled_command in(a) novideo
        cp sound_volume_wait
        jr c,.other
        ld h,a
        and 0Fh
        call voice_set_volume
        ld a,h
        rrca
        rrca
        rrca
        rrca
        and 3
        jp voice_short_wait

.other: cp sound_noise
        jr c,.rare
        sub sound_short_wait
        jp nc,voice_short_wait
        add a,16                        ; a slide's change, or less than -16 for noise
        jr c,.slide
        cp 0F0h
        jr c,.noise
.slide: ld l,a
        add a,a
        sbc a,a
        ld h,a
        ld a,(ix+voice_tone)
        add a,l
        ld l,a
        ld a,(ix+voice_tone+1)
        adc a,h
        ld h,a
        call voice_set_tone
        jp voice_command

.noise: sub 0D0h
        ld l,a
        ld a,psg_noise
        bit 7,b
        call z,psg_set
        jp voice_command

.rare:  cp sound_return
        jr c,.transfer
        jr z,.return
        and 9
        call voice_set_mixer
        jp voice_command

.return:
        ld h,high sound_voices
        ld l,(ix+voice_top)
        dec l
        ld d,(hl)
        dec l
        ld e,(hl)
        ld (ix+voice_top),l
        jp voice_command

.transfer:
        ex de,hl
        ld e,(hl)
        inc hl
        ld d,(hl)
        inc hl
        ex de,hl
        add hl,de
        ex de,hl
        cp sound_jump
        jp z,voice_command
        push de
        ex de,hl
        ld h,high sound_voices
        ld l,(ix+voice_top)
        ld (hl),e
        inc l
        ld (hl),d
        inc l
        ld (ix+voice_top),l
        pop de
        jp voice_command

; Gives the voice at ix, on channel b, the mixer bits a, which are placed as channel A's.
routine voice_set_mixer in(a, b) clobbers(af, hl) novideo
        ld (ix+voice_mixer),a
        ld l,a
        ld h,9
        ld a,b
        or a
        ret m
        jr z,.placed
.shift: add hl,hl
        dec a
        jr nz,.shift
.placed:
        ld a,psg_mixer
        out (psg_select_port),a
        in a,(psg_read_port)
        or h
        xor h
        or l
        ld l,a
        jp psg_set_mixer
