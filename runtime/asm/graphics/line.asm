; LINE, and its B. An end that is off the screen moves to the edge, as in the interpreter.

; LINE -(hl,de),a
routine basic_line_to in(hl, de, a) clobbers(af, bc, de, hl)
        call graphics_corners
        jp graphics_line

; Begins drawing in colour a from the last point to (hl,de), which becomes the last point. Gives
; the two as pixels: (b,c) and (l,e).
routine graphics_corners in(hl, de, a) out(b, c, l, e) clobbers(af, d, h) novideo
        call graphics_begin
        push hl
        push de
        ld hl,(graphics_x)
        ld de,(graphics_y)
        call graphics_clamp
        ld b,l
        ld c,e
        pop de
        pop hl
        ld (graphics_x),hl
        ld (graphics_y),de
        jp graphics_clamp

; LINE -(hl,de),a,B
routine basic_box_to in(hl, de, a) clobbers(af, bc, de, hl)
        call graphics_corners
        push bc
        ld h,e
        push hl
        ld c,e
        call graphics_line
        call .corners
        ld e,c
        call graphics_line
        call .corners
        ld b,l
        call graphics_line
        pop hl
        pop bc
        ld e,h
        ld l,b
        jp graphics_line
.corners:
        pop af
        pop hl
        pop bc
        push bc
        push hl
        push af
        ld e,h
        ret

; Draws from pixel (b,c) to pixel (l,e). Like the interpreter it goes downwards, and a level line
; goes from its second end, which decides where the steps fall and how colours clash.
; In the loops b counts pixels and c is the pixel's bit; the shadow set has the shorter and longer
; distances in d and e, what is left before the next step in c, and b is negative going left.
routine graphics_line in(b, c, l, e) clobbers(af, bc, de, hl)
        ld a,c
        cp e
        jr nc,.downwards
        ld c,e
        ld e,a
        ld a,b
        ld b,l
        ld l,a
.downwards:
        ld a,b
        sub l
        exx
        ld b,0
        jr nc,.across
        dec b
        neg
.across:
        ld e,a
        exx
        ld a,c
        sub e
        ld b,a
        call cell_of
        ld c,d
        ld a,b
        exx
        ld d,a
        cp e
        jr c,.measured
        ld d,e
        ld e,a
.measured:
        push af
        if basic_speed
        push de
        ld a,cost_of_a_line_pixel
        call pace_charge_each
        pop de
        endif
        ld a,e
        dec a
        or a
        rra
        ld c,a
        pop af
        ld a,e
        bit 7,b
        exx
        ld b,a
        jr c,.shallow
        inc b
        ld d,c
        ld e,all_at_once
        exx
        ld a,d
        exx
        or a
        jr z,.upright

.steep: push bc
        call cell_put
        pop bc
        dec b
        ret z
        inc l
        ld a,l
        and 7
        call z,.next_band
        exx
        ld a,c
        sub d
        ld c,a
        jr c,.sidestep
        exx
        jp .steep
.sidestep:
        add a,e
        ld c,a
        bit 7,b
        exx
        jr nz,.step_left
        rrc d
        jr nc,.steep
        ld a,l
        add a,8
        ld l,a
        jr .steep
.step_left:
        rlc d
        jr nc,.steep
        ld a,l
        sub 8
        ld l,a
        jr .steep

.upright:
        call band_rows
        ld c,a
        push bc
        push hl
        call column_put
        pop hl
        pop bc
        ld a,l
        and 0F8h
        ld l,a
        inc h
        ld a,b
        sub c
        ld b,a
        jr nz,.upright
        ret

.next_band:
        ld a,l
        sub 8
        ld l,a
        inc h
        ret

; The pixels of one cell gather in d.
.shallow:
        ld e,leftmost_first
        jr z,.directed
        inc e
.directed:
        inc b
        exx
        ld a,d
        exx
        or a
        jr z,.level
.gather:
        ld d,0
.pixel: ld a,d
        or c
        ld d,a
        dec b
        jp z,cell_put
        exx
        ld a,c
        sub d
        jr c,.descend
        ld c,a
        exx
        bit 0,e
        jr z,.left
        rrc c
        jp nc,.pixel
        jr .leave
.left:  rlc c
        jp nc,.pixel
.leave: call .flush
.sideways:
        call .next_cell
        jr .gather
.descend:
        add a,e
        ld c,a
        exx
        call .flush
        call cell_below
        bit 0,e
        jr z,.down_left
        rrc c
        jr nc,.gather
        jr .sideways
.down_left:
        rlc c
        jr nc,.gather
        jr .sideways

; A level line takes each whole cell in one turn.
.level: ld d,0
.level_pixel:
        ld a,d
        or c
        ld d,a
        dec b
        jp z,cell_put
        bit 0,e
        jr z,.level_left
        rrc c
        jr nc,.level_pixel
        jr .level_cell
.level_left:
        rlc c
        jr nc,.level_pixel
.level_cell:
        call .flush
        call .next_cell
        ld a,b
        sub 8
        jr c,.level
        ld b,a
        ld d,0FFh
        jr nz,.level_cell
        jp cell_put

.flush: push bc
        call cell_put
        pop bc
        ret
.next_cell:
        ld a,8
        bit 0,e
        jr nz,.move
        ld a,-8
.move:  add a,l
        ld l,a
        ret
