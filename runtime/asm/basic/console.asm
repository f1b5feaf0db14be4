; The text screen: plain characters, wrapping and scrolling. A place on it is a row in l and a
; column in h, both counted from 1.

; Begins a routine that works on the text screen. In SCREEN 2 and 3 it returns from that routine.
routine console_enter clobbers(af)
        ld a,(screen_mode)
        cp 2
        jr nc,.graphics
        hooks console_enter
        ret
.graphics:
        pop af
        ret

; The VRAM address of place hl. A narrow screen is centred. About 170 cycles.
routine console_address in(hl) out(hl) clobbers(af, de) novideo
        ld d,h
        ld h,0
        dec l
        ld a,(console_width)
        ld e,a
        ld a,(screen_mode)
        or a
        ld a,l
        jr nz,.narrow
        add a,a
        add a,a
        add a,l
        ld l,a
        ld a,41 - 2
        jr .eights
.narrow:
        add a,a
        add a,a
        ld l,a
        ld a,33 - 2
.eights:
        add hl,hl
        add hl,hl
        add hl,hl
        sub e
        sra a
        add a,d
        ld e,a
        ld d,0
        add hl,de
        ld de,(name_table)
        add hl,de
        ret

; The number of the last row that text may use.
routine console_last_row out(a) clobbers(f) novideo
        push hl
        ld a,(key_row_shown)
        ld hl,console_rows
        add a,(hl)
        pop hl
        ret

; Points de at the ending of row l.
routine row_ending in(l) out(de) clobbers(af) novideo
        ld a,low (row_endings - 1)
        add a,l
        ld e,a
        ld d,high row_endings
        ret

; Prints the b characters at hl, at least one, taking none for a control code.
routine console_plain_text in(hl, b) clobbers(af, bc, de, hl)
.next:  ld a,(hl)
        inc hl
        push hl
        push bc
        call console_glyph
        pop bc
        pop hl
        djnz .next
        ret

; Shows character a at the cursor and moves on.
routine console_glyph in(a) clobbers(af, bc, de, hl)
        ld hl,(cursor_row)
        call console_poke
        ld a,(console_width)
        inc h
        cp h
        ld (cursor_row),hl
        ret nc
; Moves to the next row, marking this one as running on into it.
entry console_wrap clobbers(af, bc, de, hl)
        ld hl,(cursor_row)
        call row_ending
        xor a
        ld (de),a
entry console_newline clobbers(af, bc, de, hl)
        ld a,1
        ld (cursor_column),a
entry console_line_feed clobbers(af, bc, de, hl)
        ld hl,cursor_row
        call console_last_row
        inc (hl)
        cp (hl)
        ret nc
        ld (hl),a
        jp console_scroll

; Writes a at place hl.
routine console_poke in(hl, a) clobbers(f)
        push hl
        push de
        push af
        call console_address
        pop af
        call vram_poke
        pop de
        pop hl
        ret

; Reads place hl.
routine console_peek in(hl) out(a) clobbers(f)
        push hl
        push de
        call console_address
        call vram_peek
        pop de
        pop hl
        ret

routine console_scroll clobbers(af, bc, de, hl)
        if basic_speed
        ld hl,cost_of_scrolling
        call pace_charge
        endif
        hooks console_scroll
        ld l,1
; Removes row l, moving up those below it.
entry console_delete_row in(l) clobbers(af, bc, de, hl)
        call console_last_row
        sub l
        jr c,console_erase_row
        jr z,console_erase_row
        ld c,a
        ld b,0
        add a,l
        push af
        push bc
        call row_ending
        push hl
        ld h,d
        ld l,e
        inc l
        ldir
        pop hl
        ld h,1
        call console_address
        pop bc
        ld a,(screen_mode)
        or a
        jr z,.wide
.next:  push bc
        ex de,hl
        ld hl,32
        add hl,de
        push hl
        call row_copy
        pop hl
        pop bc
        dec c
        jr nz,.next
        jr .moved
        ; SCREEN 0 can take 23 cycles a byte.
.wide:  ld ixl,c
        ld c,vdp_data
        ex de,hl
.row:   ld hl,40
        add hl,de
        ld a,l
        di
        out (vdp_control),a
        ld a,h
        ei
        out (vdp_control),a
        push hl
        ld hl,row_buffer
        ld a,(console_width)
        ld b,a
        inir
        ld b,a
        ld a,e
        di
        out (vdp_control),a
        ld a,d
        or 40h
        ei
        out (vdp_control),a
        ld hl,row_buffer
        otir
        pop de
        dec ixl
        jr nz,.row
.moved:
        pop af
        ld l,a
entry console_erase_row in(l) clobbers(af, b, de, h)
        ld h,1
; Erases from place hl to the end of its row, which then ends a line.
entry console_erase_rest in(hl) clobbers(af, b, de)
        call row_ending
        ld a,l
        ld (de),a
        ld a,(console_width)
        sub h
        ret c
        inc a
        ld b,a
        push hl
        call console_address
        call vram_seek_write
        pop hl
.space: ld a,' '
        out (vdp_data),a
        djnz .space
        ret

; Copies a row's width of VRAM from hl to de.
routine row_copy in(hl, de) clobbers(af, bc, de, hl)
        ld a,(console_width)
        ld b,a
        push bc
        call row_read
        pop bc
        ex de,hl
        jp row_write

; Reads b bytes of VRAM at hl into `row_buffer`.
routine row_read in(hl, b) clobbers(af, bc, hl)
        call vram_seek_read
        ld hl,row_buffer
        ld c,vdp_data
.next:  ini
        jp nz,.next
        ret

; Writes b bytes of `row_buffer` to VRAM at hl.
routine row_write in(hl, b) clobbers(af, bc, hl)
        call vram_seek_write
        ld hl,row_buffer
        ld c,vdp_data
.next:  outi
        jp nz,.next
        ret

; Clears the text screen and homes the cursor.
routine console_clear clobbers(af, bc, de, hl)
        ld hl,0101h
        ld (cursor_row),hl
        ld a,l
        ld hl,row_endings
        ld b,24
        call fill_bytes
        ld bc,32 * 24
        ld a,(screen_mode)
        or a
        jr nz,.fill
        ld c,low (40 * 24)
.fill:  ld hl,(name_table)
        ld a,' '
        call screen_fill
        hooks console_cleared
        ret

; WIDTH a
routine basic_width in(a) clobbers(af, bc, de, hl)
        ld hl,console_width
        cp (hl)
        ret z
        ld c,a
        ld de,screen_0_width
        ld b,40
        ld a,(last_text_mode)
        or a
        jr z,.check
        inc de
        ld b,32
.check: ld a,c
        dec a
        cp b
        jp nc,illegal_function_call
        ld a,c
        ld (hl),a
        ld (de),a
        call console_enter
        jp console_clear

routine locate_column in(a) clobbers(af, hl)
        ld hl,(cursor_row)
        dec l
        ld h,a
        jr basic_locate
entry locate_row in(a) clobbers(af, hl)
        ld hl,(cursor_row)
        dec h
        ld l,a
; LOCATE h,l, kept on the screen.
entry basic_locate in(h, l) clobbers(af, hl)
        call console_enter
        ld a,(console_width)
        inc h
        jr z,.rightmost
        cp h
        jr nc,.row
.rightmost:
        ld h,a
.row:   call console_last_row
        inc l
        jr z,.lowest
        cp l
        jr nc,.move
.lowest:
        ld l,a
.move:  ld (cursor_row),hl
        ret
