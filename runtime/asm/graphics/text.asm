; Text on the graphics screen, for the file GRP:.

; Draws character a at the last point in the foreground colour, and moves that point on.
routine graphics_character in(a) clobbers(af, bc, de, hl)
        ld c,a
        ld a,(screen_mode)
        cp 2
        jp c,illegal_function_call
        ld a,c
        call graphic_decode
        ret c
        jr z,.shown
        cp 13
        jr z,.return
        cp ' '
        ret c
.shown: ld c,a
        if basic_speed
        ld hl,cost_of_a_drawn_character
        call pace_charge
        endif
        ld a,(basic_foreground)
        call graphics_begin
        ld hl,(graphics_x)
        ld de,(graphics_y)
        call graphics_clamp
        ret c
        call graphics_glyph
        ld hl,graphics_x
        call .advance
        ret nc
.return:
        xor a
        ld (graphics_x),a
        ld hl,graphics_y
        call .advance
        jr c,.top
        cp 192
        ret c
.top:   ld (hl),0
        ret

.advance:
        ld a,(screen_mode)
        rrca
        ld a,8
        jr nc,.add
        ld a,32
.add:   add a,(hl)
        ld (hl),a
        ret

; Draws character c with its top left at pixel (l,e). The shadow set has the font's row in hl,
; the rows left in b, the shift in c, and in d a mask that drops what is past the right edge.
routine graphics_glyph in(c, l, e) clobbers(af, bc, de, hl)
        ld a,c
        push hl
        push de
        exx
        ld l,a
        ld h,0
        add hl,hl
        add hl,hl
        add hl,hl
        ld de,(font_address)
        add hl,de
        push hl
        call graphics_corner
        ld a,e
        ld c,l
        pop hl
        pop de
        sub e
        cp 8
        jr c,.rows
        ld a,7
.rows:  inc a
        ld b,a
        pop de
        ld a,e
        or 7
        sub c
        add a,0FFh
        sbc a,a
        ld d,a
        ld a,e
        and 7
        ld c,a
        exx
        call cell_of

.row:   exx
        ld a,(hl)
        inc hl
        or a
        jr z,.drawn
        push bc
        ld e,0
        ld b,c
        inc b
        jr .shifted
.shift: srl a
        rr e
.shifted:
        djnz .shift
        pop bc
        exx
        call .put
        exx
        ld a,e
        and d
        exx
        push hl
        ld de,8
        add hl,de
        call .put
        pop hl
        exx
.drawn: dec b
        exx
        ret z
        call cell_below
        jr .row

.put:   or a
        ret z
        ld d,a
        ld e,leftmost_first
        jp cell_put
