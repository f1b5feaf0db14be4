; BASIC's PLAY. Each string becomes commands in its voice's queue, which the sound engine follows.
; The strings of one statement are a group: it starts when all of the group before have ended.
; Notes take as many bytes as in the interpreter's queues, so PLAY waits where that would.

; A part is a macro reader and then these. Settings are kept xor their default, so zeros reset them.
part_octave equ reader_size
part_length equ part_octave + 1
part_tempo equ part_length + 1
part_volume equ part_tempo + 1          ; a sound_volume or sound_envelope command
part_period equ part_volume + 1
part_period_is_new equ part_period + 2
part_is_queued equ part_period_is_new + 1
part_put equ part_is_queued + 1         ; the end of what is in part_queue
part_queue equ part_put + 2
part_size equ part_queue + 128

default_octave equ 4
default_length equ 4
default_tempo equ 120
default_volume equ sound_volume + 8
default_period equ 255

play_shortest_note equ 5
play_queue_full equ 120

variable play_parts 3 * part_size
; Groups that are queued and have not started.
variable play_groups 1
; 0 between statements, then 1 until the statement's group is counted, then 2.
variable play_stage 1

hook sound_reset when play_start order 10
        ld hl,play_parts
        ld de,play_parts + 1
        ld bc,3 * part_size - 1
        ld (hl),0
        ldir
        call play_forget

; Empties the queues. Interrupts must be off until the voices are stopped.
routine play_forget clobbers(af, bc, de, hl) novideo
        ld hl,sound_voices
        ld b,3 * voice_size
        xor a
.voice: ld (hl),a
        inc hl
        djnz .voice
        ld (play_groups),a
        ld (play_stage),a
        ld h,a
        ld l,a
        ld (play_parts + part_put),hl
        ld (play_parts + part_size + part_put),hl
        ld (play_parts + 2 * part_size + part_put),hl
        ret

; Gives voice a the b characters at hl. A statement gives voice 0 first, which empties the others.
routine play_voice in(a, hl, b) novideo
        ld ix,play_parts + 2 * part_size
        ld de,-part_size
        ld c,b
        or a
        jr z,.first
        dec a
        jr nz,.give
        add ix,de
        jr .give
.first: ld b,a
        call .give
        add ix,de
        call .give
        add ix,de
        ld b,c
.give:  ld (ix+part_is_queued),0
        jp macro_begin

; Queues the strings, waiting for as long as one does not fit.
routine play_start novideo
        ld a,(play_stage)
        or a
        jr z,.clean
        di                              ; an error cut the last statement short, and its group has no end
        call play_forget
        call sound_stop
.clean: ld a,1
        ld (play_stage),a
.round: ld ix,play_parts
        ld hl,sound_voices + voice_stream
        ld bc,0303h                     ; parts to visit, and parts with more to queue
.part:  push hl
        push bc
        call play_fill
        pop bc
        pop hl
        jr c,.full
        dec c
.full:  ld de,part_size
        add ix,de
        ld de,voice_size
        add hl,de
        djnz .part

        ld hl,play_stage
        bit 0,(hl)
        jr z,.counted
        inc (hl)
        di
        ld hl,play_groups
        inc (hl)
        call play_next_group
        ei
.counted:
        ld a,c
        or a
        jr nz,.round
        ld (play_stage),a
        ret

hook voice_end when play_start order 10
        call play_next_group

; If nothing is playing, starts the next group on the next tick. Interrupts must be off.
routine play_next_group clobbers(af, hl) novideo
        ld a,(sound_playing)
        or a
        ret nz
        ld hl,play_groups
        or (hl)
        ret z
        dec (hl)
        ld a,1
        ld (sound_voices + voice_wait),a
        ld (sound_voices + voice_size + voice_wait),a
        ld (sound_voices + 2 * voice_size + voice_wait),a
        ld a,music_voices
        ld (sound_playing),a
        ret

; Queues the string of the part at ix, or as much as fits, with cf. hl is its voice's stream pointer.
routine play_fill in(hl) out(cf) novideo
        ld a,(ix+part_is_queued)
        or a
        ret nz
.command:
        push hl
        call play_make_room
        jr c,.done
        call macro_command
        jr c,.ended
        call play_command
        pop hl
        jr .command
.ended: inc (ix+part_is_queued)
        ld a,sound_end
        call play_put
        or a
.done:  pop hl
        ret

; Sets cf if the queue of the part at ix is full; otherwise moves what is left of it to its front.
; hl is its voice's stream pointer.
routine play_make_room in(hl) out(cf) clobbers(af, bc, de, hl) novideo
        di
        ld e,(hl)
        inc hl
        ld d,(hl)
        ld a,(ix+part_put)
        sub e
        ld c,a
        add a,256 - play_queue_full
        jr c,.done
        push de
        ex de,hl
        push ix
        pop hl
        ld a,c
        ld bc,part_queue
        add hl,bc
        ex de,hl
        ld (hl),d
        dec hl
        ld (hl),e
        pop hl
        ld c,a
        sbc hl,de
        jr z,.done
        add hl,de
        inc c                           ; with the sound_end after it
        ldir
        dec de
        ld (ix+part_put),e
        ld (ix+part_put+1),d
        or a
.done:  ei
        ret

; Appends a to the queue of the part at ix.
routine play_put in(a) clobbers() novideo
        push hl
        ld l,(ix+part_put)
        ld h,(ix+part_put+1)
        ld (hl),a
        inc hl
        ld (hl),sound_end               ; stops the voice here if an error cuts the string short
        ld (ix+part_put),l
        ld (ix+part_put+1),h
        pop hl
        ret

; Carries out the command whose letter is a, for the part at ix.
routine play_command in(a) novideo
        ld c,a
        sub 'A'
        cp 7
        jp c,play_letter
        ld a,c
        cp 'N'
        jp z,play_numbered
        cp 'M'
        jr z,.period
        ld hl,.ranges
        ld b,6
.find:  cp (hl)
        inc hl
        jr z,.found
        inc hl
        inc hl
        inc hl
        djnz .find
.bad:   jp illegal_function_call

.found: push hl
        call macro_option
        pop hl
        jr nc,.given
        ld e,(hl)
.given: ld a,d
        or a
        jr nz,.bad
        ld a,e
        inc hl
        cp (hl)
        jr c,.bad
        inc hl
        ld a,(hl)
        cp e
        jr c,.bad
        ld a,e
        djnz .tempo
        xor default_octave
        ld (ix+part_octave),a
        ret
.tempo: djnz .length
        xor default_tempo
        ld (ix+part_tempo),a
        ret
.length:
        djnz .shape
        xor default_length
        ld (ix+part_length),a
        ret
.shape: djnz .volume
        add a,sound_envelope
        jr .loudness
.volume:
        dec b
        jp nz,play_rest
        add a,sound_volume
.loudness:
        xor default_volume
        ld (ix+part_volume),a
        ret

.period:
        call macro_option
        jr nc,.period_given
        ld e,default_period
.period_given:
        ld a,d
        or e
        jr z,.bad
        ld a,e
        cpl
        ld e,a
        xor (ix+part_period)
        ld l,a
        ld a,d
        xor (ix+part_period+1)
        or l
        ret z
        ld (ix+part_period),e
        ld (ix+part_period+1),d
        ld (ix+part_period_is_new),a
        ret

; A letter, its number when none is given, the least and the most.
.ranges:
        db 'R', default_length, 1, 64
        db 'V', default_volume - sound_volume, 0, 15
        db 'S', 1, 0, 15
        db 'L', default_length, 1, 64
        db 'T', default_tempo, 32, 255
        db 'O', default_octave, 1, 8

; Queues note a (0 for A, 6 for G) with the sign, length and dots that follow it.
routine play_letter in(a) novideo
        ld e,a
        ld d,0
        ld hl,.semitones
        add hl,de
        ld c,(hl)
        call macro_char
        jr z,.signed
        inc c
        cp '#'
        jr z,.signed
        cp '+'
        jr z,.signed
        dec c
        dec c
        cp '-'
        jr z,.signed
        inc c
        call macro_back
.signed:
        call macro_digits
        ld hl,64
        or a
        sbc hl,de
        jr c,.bad
        ld a,(ix+part_octave)
        xor default_octave
        ld b,a
        ld a,c                          ; C- and B+ wrap around within the octave
.wrap:  sub 12
        jr nc,.wrap
        jr .note

.semitones:
        db 21, 23, 12, 14, 16, 17, 19

.bad:   jp illegal_function_call

; Queues the note whose number follows. N0 is the shortest rest, whatever the length and tempo.
entry play_numbered novideo
        call macro_option
        jr c,.bad
        ld hl,96
        sbc hl,de
        jr c,.bad
        ld a,e
        or a
        jr z,.shortest_rest
        ld b,d
        ld e,d
.octave:
        inc b
        sub 12
        jr nc,.octave

; Semitone a - 244 of octave b, for length e, or the part's own if e is 0.
.note:  push de
        add a,12
        add a,a
        ld e,a
        ld hl,.periods
        add hl,de
        ld e,(hl)
        inc hl
        ld d,(hl)
        xor a
        jr .lower
.halve: srl d
        rr e
.lower: djnz .halve
        ld h,a
        ld l,a
        adc hl,de
        ld a,(ix+part_volume)
        xor default_volume
        call play_put
        ld a,(ix+part_period_is_new)
        or a
        jr z,.tone
        ld (ix+part_period_is_new),b
        ld a,sound_envelope_period
        call play_put
        ld a,(ix+part_period)
        cpl
        call play_put
        ld a,(ix+part_period+1)
        call play_put
.tone:  ld a,h
        call play_put
        ld a,l
        call play_put
        pop de
        ld a,e
        or a
        jr nz,.timed
        ld a,(ix+part_length)
        xor default_length
        ld e,a
        jr .timed

.shortest_rest:
        ld a,sound_volume
        call play_put
        ex de,hl
        jr .dots

; Queues a rest of length e.
entry play_rest in(e) novideo
        ld a,sound_volume
        call play_put
.timed: ld hl,14400                     ; ticks in four minutes: a whole note at one beat a minute
        call .divide
        ld a,(ix+part_tempo)
        xor default_tempo
        ld e,a
        call .divide
.dots:  ld d,h
        ld e,l
.dot:   call macro_char
        jr z,.wait
        cp '.'
        jr nz,.dotted
        srl d
        rr e
        adc hl,de
        jr .dot
.dotted:
        call macro_back
.wait:  ld de,play_shortest_note
        or a
        sbc hl,de
        jr nc,.long_enough
        ld hl,0
.long_enough:
        add hl,de
        dec hl
        ld a,h
        add a,sound_wait
        call play_put
        ld a,l
        jp play_put

; hl = hl / e
.divide:
        xor a
        ld b,16
.bit:   add hl,hl
        rla
        jr c,.fits
        cp e
        jr c,.next
.fits:  sub e
        inc l
.next:  djnz .bit
        ret

; Octave 1: 111861 Hz over each note's pitch, as the interpreter rounds it.
.periods:
        dw 3421, 3228, 3047, 2876, 2715, 2562, 2419, 2283, 2155, 2034, 1920, 1812

; PLAY(a): -1 while voice a (1 to 3), or any for 0, is playing.
routine play_status in(a) out(hl) clobbers(af) novideo
        cp 4
        jp nc,illegal_function_call
        ld l,a
        cp 3
        jr nz,.bit
        inc l
.bit:   or a
        jr nz,.test
        ld l,music_voices
.test:  ld a,(sound_playing)
        and l
        add a,0FFh
        sbc hl,hl
        ret
