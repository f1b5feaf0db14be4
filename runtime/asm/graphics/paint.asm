; PAINT. It fills a row from border to border, then goes on with the rows that touch it. The rows
; still to be searched wait in free RAM, four bytes each: y, the step in y that led there, and the
; first and last x.

roomy equ 4096

; The border colour in both nibbles.
variable paint_border 1
; The last column and the last row.
variable paint_corner 2
variable paint_bottom 2
variable paint_top 2
variable paint_limit 2
; The search in hand, as it waited: y, step, first x, last x. Then the ends of the row it found.
variable paint_search 4
variable paint_found 2

; PAINT (hl,de),a,c. In SCREEN 2 the border is always the ink.
routine basic_paint in(hl, de, a, c) clobbers(af, bc, de, hl)
        call graphics_begin_at
        call graphics_clamp
        jp c,illegal_function_call
        ld a,(ink_pair)
        hooks paint_border
        ld (paint_border),a
        ld b,l
        ld c,l
        push de
        push bc
        call graphics_corner
        ld h,e
        ld (paint_corner),hl
        call paint_room
        ld (paint_bottom),hl
        ld (paint_top),hl
        ld hl,-4
        add hl,de
        ld (paint_limit),hl
        pop bc
        pop de
        ld d,0
        call paint_queue

.next:  ld hl,(paint_top)
        ld de,(paint_bottom)
        or a
        sbc hl,de
        ret z
        add hl,de
        dec hl
        ld c,(hl)
        dec hl
        ld b,(hl)
        dec hl
        ld d,(hl)
        dec hl
        ld e,(hl)
        ld (paint_top),hl
        call paint_row
        jr .next

; Free RAM, from hl up to de.
routine paint_room out(hl, de) clobbers(af, bc) novideo
        ld hl,heap_start
        ld de,heap_end
        hooks paint_room
        ret

; Dead strings are only swept up when they leave little.
hook paint_room when string_top
        call heap_room
        ld a,h
        cp high roomy
        call c,heap_free
        ld hl,(string_top)
        ld de,(array_bottom)

; Adds the search of row e from x = b to x = c, reached by step d, if that row is on the screen.
routine paint_queue in(e, d, b, c) clobbers(af, hl) novideo
        ld a,(paint_corner + 1)
        cp e
        ret c
        ld hl,(paint_top)
        ld a,(paint_limit)
        sub l
        ld a,(paint_limit + 1)
        sbc a,h
        jr c,.full
        ld (hl),e
        inc hl
        ld (hl),d
        inc hl
        ld (hl),b
        inc hl
        ld (hl),c
        inc hl
        ld (paint_top),hl
        ret
.full:  ld e,error_out_of_memory
        jp basic_error

; Fills the first gap in row e between x = b and x = c, and queues what lies beyond it. d is the
; step that led to the row, or 0 for the first.
routine paint_row in(e, d, b, c) clobbers(af, bc, de, hl)
        ld (paint_search),de
        ld (paint_search + 2),bc
        ld l,b
        call cell_of
        ld a,(paint_border)
        ld c,a
        call cell_match
        ld e,a
        and d
        jr nz,.blocked
        push hl
        push de
        call paint_left_end
        pop de
        pop hl
        jr .rightwards

; d is the bit of a border pixel, and e has all those of its cell.
.blocked:
        ld a,d
        dec a
        or e
        xor e
.gaps:  jr nz,.gap
        ld a,l
        add a,8
        ret c
        ld l,a
        and 0F8h
        ld b,a
        ld a,(paint_search + 2)
        cp b
        ret c
        call cell_match
        ld e,a
        cpl
        or a
        jr .gaps
.gap:   call paint_leftmost
        ld a,(paint_search + 2)
        cp b
        ret c
        ld a,b

.rightwards:
        ld (paint_found + 1),a
        call paint_right_end
        ld (paint_found),a
        ld bc,(paint_found)
        hooks paint_row
        if basic_speed
        ld a,c
        sub b
        ld e,cost_of_a_painted_pixel
        call pace_charge_each
        endif
        ld a,l
        and 7
        ld l,a
        push hl
        call span_measure
        pop hl
        ld c,1
        call span_fill

        call paint_queue_rest
        ld de,(paint_search)
        ld bc,(paint_found)
        inc d
        dec d
        jr nz,.onwards
        inc d
        call .step
        dec e
        ld d,-1
        jr .step
.onwards:
        push de
        call .step
        pop de
        xor a
        sub d
        ld d,a
        add a,e
        ld e,a

; Where this row is wider than the last, there may be more on the side that it came from.
        ld a,(paint_search + 2)
        add a,2
        jr c,.left_side
        ld b,a
        ld a,c
        cp b
        call nc,paint_queue
.left_side:
        ld a,(paint_search + 3)
        sub 2
        ret c
        ld c,a
        ld a,(paint_found + 1)
        ld b,a
        ld a,c
        cp b
        ret c
        jp paint_queue

.step:  ld a,e
        add a,d
        ld e,a
        jp paint_queue

; Queues the part of the search that lies beyond the row just found.
routine paint_queue_rest clobbers(af, bc, de, hl) novideo
        ld de,(paint_search)
        ld bc,(paint_search + 2)
        ld a,(paint_found)
        add a,2
        ret c
        ld b,a
        ld a,c
        cp b
        ret c
        jp paint_queue

; The x in b, and the bit in d, of the leftmost of the pixels a of cell hl.
routine paint_leftmost in(a, hl) out(b, d) clobbers(af) novideo
        ld d,a
        ld a,l
        and 0F8h
        ld b,a
        ld a,d
        ld d,80h
.next:  add a,a
        ret c
        inc b
        rrc d
        jp .next

; The x just after the nearest border c to the left of pixel d of cell hl, whose borders are e.
routine paint_left_end in(hl, d, e, c) out(a) clobbers(f, b, hl)
        xor a
        sub d
        and e
        jr nz,.border
.cell:  ld a,l
        sub 8
        ld l,a
        ld a,0
        ret c
        call cell_match
        or a
        jr z,.cell
.border:
        ld b,a
        ld a,l
        or 7
        inc a
.pixel: srl b
        ret c
        dec a
        jp .pixel

; The x just before the nearest border to the right, likewise.
routine paint_right_end in(hl, d, e, c) out(a) clobbers(f, b, de, l)
        ld a,d
        dec a
        and e
        jr nz,.border
        ld a,(paint_corner)
        and 0F8h
        ld e,a
.cell:  ld a,l
        cp e
        ld a,(paint_corner)
        ret nc
        ld a,l
        add a,8
        ld l,a
        call cell_match
        or a
        jr z,.cell
.border:
        call paint_leftmost
        ld a,b
        dec a
        ret

hook paint_border when basic_screen_3
        ld b,a
        ld a,(screen_mode)
        rrca
        ld a,b
        jr nc,.chosen
        ld a,c
        cp 16
        jp nc,illegal_function_call
        add a,a
        add a,a
        add a,a
        add a,a
        or c
.chosen:

; With a border of its own, painting would go round for ever: a row that is all ink already ends it.
hook paint_row when basic_screen_3
        call paint_is_done
        jp z,paint_queue_rest

; Sets zf if the pixels from x = b to x = c in the row of cell hl have the ink.
routine paint_is_done in(hl, b, c) out(zf) clobbers(af, de)
        ld a,(screen_mode)
        cp 3
        ret nz
        push hl
        push bc
        ld a,b
        xor l
        and 0F8h
        xor l
        ld l,a
        ld a,c
        sub b
        inc a
        ld e,a
        push hl
        ld h,high pixel_bits
        ld l,b
        ld d,(hl)
        pop hl
        ld a,(ink_pair)
        ld c,a
.cell:  call cell_match
        cpl
        ld b,a
.pixel: ld a,b
        and d
        jr nz,.known
        dec e
        jr z,.known
        rrc d
        jr nc,.pixel
        ld a,l
        add a,8
        ld l,a
        jr .cell
.known: pop bc
        pop hl
        ret
