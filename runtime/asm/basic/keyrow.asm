; The row of function keys at the foot of the text screen, and KEY LIST.

; KEY ON
routine key_row_on clobbers(af, bc, de, hl)
        ld a,-1
        ld (key_row_shown),a
        call console_enter
        ld hl,cursor_row
        ld a,(console_rows)
        cp (hl)
        call z,console_line_feed
        jp key_row_draw

; KEY OFF
routine key_row_off clobbers(af, bc, de, hl)
        xor a
        ld (key_row_shown),a
        call console_enter
        ld hl,(console_rows)
        jp console_erase_row

; Draws the row, if it is on: five texts, or the other five while SHIFT is down.
routine key_row_draw clobbers(af, bc, de, hl)
        ld a,(key_row_shown)
        or a
        ret z
        ld a,(screen_mode)
        cp 2
        ret nc
        ld hl,row_buffer
        ld b,40
        ld a,' '
        call fill_bytes
        ld a,(console_width)
        sub 4
        ld c,0
        jr c,.filled
.divide:
        inc c
        sub 5
        jr nc,.divide
        dec c
        call nz,.texts
.filled:
        ld hl,(console_width)
        ld b,l
        ld l,h
        ld h,1
        call console_address
        jp row_write

; Copies the first c characters of each text to the buffer.
.texts: call key_row_wanted
        ld (key_row_shift),a
        dec a
        and 5
        call function_key_text
        ld de,row_buffer
        ld b,5
.key:   push bc
        push hl
.letter:
        ld a,(hl)
        inc hl
        cp 1
        jr nz,.ordinary
        ld a,(hl)
        inc hl
        sub 40h
        jr .show
.ordinary:
        cp ' '
        jr c,.blank
.show:  ld (de),a
.blank: inc de
        dec c
        jr nz,.letter
        inc de
        pop hl
        ld bc,function_key_size
        add hl,bc
        pop bc
        djnz .key
        ret

; 1 for the first five keys, or 0 while SHIFT is down.
routine key_row_wanted out(a) clobbers(f) novideo
        ld a,(keys_now + modifier_row)
        and 1
        ret

hook boot when key_row_on
        ld a,0FFh
        ld (keys_now + modifier_row),a

hook console_cleared when key_row_on
        call key_row_draw

hook key_defined when key_row_on
        call key_row_draw

hook keys_polled when key_row_on
        call key_row_wanted
        ld hl,key_row_shift
        cp (hl)
        jr z,.same
        ld (hl),a
        push de
        push bc
        call key_row_draw
        pop bc
        pop de
.same:

; KEY LIST
routine key_list clobbers(af, bc, de, hl)
        xor a
.key:   push af
        call function_key_text
.letter:
        ld a,(hl)
        inc hl
        or a
        jr z,.ended
        cp 1
        jr z,.print
        cp 7Fh
        jr z,.blank
        cp ' '
        jr nc,.print
.blank: ld a,' '
.print: call print_char
        jr .letter
.ended: call print_newline
        pop af
        inc a
        cp 10
        jr nz,.key
        ret
