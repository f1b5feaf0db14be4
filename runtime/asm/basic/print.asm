; PRINT. While a file is selected, the hooks of files.asm take its output.

zone_width equ 14

variable print_byte 1

; Prints the b characters at hl. Those that are not control codes go to the VDP a row at a time,
; at 63 cycles each.
routine print_text in(hl, b) clobbers(af, bc, de, hl)
        inc b
        dec b
        ret z
        hooks print_text
        call console_enter
        if basic_speed
        ld a,b
        ld e,cost_of_a_character
        call pace_charge_each
        endif
.row:   ld de,(graphic_prefix)
        ld a,d
        or e
        jr nz,.special
        ex de,hl
        push de
        ld hl,(cursor_row)
        ld a,(console_width)
        sub h
        jr nc,.room
        xor a
.room:  inc a
        cp b
        jr c,.limited
        ld a,b
.limited:
        ld c,a
        call console_address
        call vram_seek_write
        pop hl
        push bc
        ld b,c
        ld c,vdp_data
        ld de,7F20h
.plain: ld a,(hl)
        cp e
        jr c,.written
        cp d
        jr z,.written
        outi
        jp nz,.plain
.written:
        ld e,b
        pop bc
        ld a,c
        sub e
        ld c,a
        ld a,b
        sub c
        ld b,a
        ld a,(cursor_column)
        add a,c
        ld (cursor_column),a
        inc e
        dec e
        jr nz,.special
        ld c,a
        ld a,(console_width)
        cp c
        ret nc
        push hl
        push bc
        call console_wrap
        pop bc
        pop hl
        inc b
        jr .more

.special:
        ld a,(hl)
        inc hl
        push hl
        push bc
        call console_character
        pop bc
        pop hl
.more:  djnz .row
        ret

routine print_string in(hl) clobbers(af, bc, de, hl)
        ld b,(hl)
        inc hl
        ld a,(hl)
        inc hl
        ld h,(hl)
        ld l,a
        jp print_text

routine print_number in(hl)
        call number_text
        jp print_number_text

routine print_integer in(hl) clobbers(af, bc, de, hl)
        call integer_text
        jp print_number_text

routine print_char in(a) clobbers(af)
        push hl
        push de
        push bc
        ld hl,print_byte
        ld (hl),a
        ld b,1
        call print_text
        pop bc
        pop de
        pop hl
        ret

routine print_newline clobbers(af, bc, de, hl)
        hooks print_newline
        call console_enter
        ld hl,(graphic_prefix)
        ld a,h
        or l
        jp z,console_newline
        ld a,13
        call console_character
        ld a,10
        jp console_character

; Prints a number's b characters and the space after them, on the next row if they would not fit.
routine print_number_text in(hl, b) clobbers(af, bc, de, hl)
        inc b
        hooks print_number_text
        ld a,(cursor_column)
        add a,b
        sub 2
        ld c,a
        ld a,(console_width)
        cp c
        jp nc,print_text
        push hl
        push bc
        call print_newline
        pop bc
        pop hl
        jp print_text

; How many characters this line has so far.
routine print_position out(a) clobbers(f) novideo
        hooks print_position
        ld a,(cursor_column)
        dec a
        ret

; Moves to the next zone, or to the next row if no whole zone is left on this one.
routine print_comma clobbers(af, bc, de, hl)
        call print_position
        ld c,0
.zone:  ld b,a
        ld a,c
        add a,zone_width
        ld c,a
        ld a,b
        sub zone_width
        jr nc,.zone
        neg
        ld b,a
        hooks print_comma
        ld a,(console_width)
        sub zone_width
        jr c,.pad
        cp c
        jp c,print_newline
.pad:   ld a,b
        jp print_spaces

; TAB(a)
routine print_tab in(a) clobbers(af, bc, de, hl)
        ld b,a
        call print_position
        sub b
        ret nc
        neg
        jp print_spaces

; SPC(a)
routine print_spaces in(a) clobbers(af, bc, de, hl)
.more:  ld hl,.spaces
        ld b,a
        sub .spaces_end - .spaces
        jp c,print_text
        push af
        ld b,.spaces_end - .spaces
        call print_text
        pop af
        jr .more
.spaces:
        ds zone_width, ' '
.spaces_end:
