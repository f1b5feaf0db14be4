; Rows of pixels, for LINE's BF and for PAINT. A cell that is covered whole becomes all background
; in the ink, as in the interpreter.

; The pixels covered in the first and last cells, or 0 if that is all of them, and those cells' x.
variable span_left 2
variable span_right 2
; The x of the first whole cell, and how many there are.
variable span_inside 2

; LINE -(hl,de),a,BF
routine basic_fill_to in(hl, de, a) clobbers(af, bc, de, hl)
        call graphics_corners
        ld a,c
        sub e
        jr nc,.downwards
        ld e,c
        neg
.downwards:
        inc a
        push af
        ld a,l
        cp b
        jr nc,.rightwards
        ld l,b
        ld b,a
.rightwards:
        ld c,l
        call span_measure
        ld l,0
        call cell_of
        pop bc
.band:  call band_rows
        ld c,a
        push bc
        push hl
        call span_fill
        pop hl
        pop bc
        inc h
        ld l,0
        ld a,b
        sub c
        ld b,a
        jr nz,.band
        ret

; Describes the span from x = b to x = c.
routine span_measure in(b, c) clobbers(af, bc, d, hl) novideo
        ld h,high pixel_bits
        ld l,c
        xor a
        sub (hl)
        ld d,a
        ld l,b
        ld a,(hl)
        add a,a
        dec a
        ld l,a
        ld a,b
        and 0F8h
        ld b,a
        ld h,a
        ld a,c
        and 0F8h
        ld c,a
        sub b
        jr nz,.apart
        ld a,l
        and d
        ld l,a
        ld d,0FFh
        xor a
.apart: rrca
        rrca
        rrca
        inc a
        inc l
        jr z,.left_whole
        dec l
        dec a
        push af
        ld a,b
        add a,8
        ld b,a
        pop af
.left_whole:
        ld (span_left),hl
        ld l,d
        ld h,c
        inc l
        jr z,.right_whole
        dec l
        dec a
.right_whole:
        ld (span_right),hl
        ld l,b
        ld h,a
        ld (span_inside),hl
        ret

; Fills the span on c rows of one band, from that of the leftmost cell hl down.
routine span_fill in(hl, c) clobbers(af, bc, de, hl)
        if basic_speed
        ld a,(span_inside + 1)
        add a,a
        add a,cost_of_a_filled_row
        ld e,c
        call pace_charge_each
        endif
        ld de,(span_left)
        call .edge
        ld de,(span_right)
        call .edge
        ld de,(span_inside)
        ld a,e
        or l
        ld l,a
        ld b,d
        inc d
        dec d
        jp nz,cells_fill
        ret

.edge:  ld a,e
        or a
        ret z
        push hl
        push bc
        ld a,d
        or l
        ld l,a
        ld d,e
        call column_put
        pop bc
        pop hl
        ret

; Covers c rows of b cells, from cell hl within its band.
routine cells_fill in(hl, b, c) clobbers(af, bc, de, hl)
        hooks cells_fill
        push hl
        push bc
        xor a
        call cells_store
        pop bc
        pop hl
        set 5,h
        ld a,(basic_ink)
; Stores a in b runs of c bytes, which start 8 apart from hl on. A run costs 90 cycles and each
; further byte 30, or every byte 30 if the runs join.
entry cells_store in(hl, b, c, a) clobbers(af, bc, de, hl)
        ld e,a
        bit 3,c
        jr nz,.joined
        set 6,h
        ld d,c
        ld c,vdp_control
        dec d
        jr nz,.runs
        ld a,l
.single:
        di
        out (vdp_control),a
        ei
        out (c),h
        dec c
        out (c),e
        inc c
        add a,8
        djnz .single
        ret

.runs:  inc d
.run:   di
        out (c),l
        ei
        out (c),h
        push de
        ld a,e
.byte:  out (vdp_data),a
        dec d
        jr nz,.byte
        pop de
        ld a,l
        add a,8
        ld l,a
        djnz .run
        ret

.joined:
        ld c,b
        ld b,0
        rept 3
        sla c
        rl b
        endm
        jp vram_fill
