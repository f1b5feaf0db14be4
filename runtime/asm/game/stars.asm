; Layers of stars. Each of the b stars at hl is a column and a row, and its cell gets pattern c
; unless something else is there.

; They have moved e cells to the left.
routine stars_slide in(hl, b, c, e) clobbers(af, b, de, hl)
        ld ixl,e
.star:  ld a,(hl)
        inc hl
        sub ixl
        and 31
        ld e,a
        ld a,(hl)
        call star_put
        djnz .star
        ret

; They have moved e cells down, going round in a rows from row d on.
routine stars_fall in(hl, b, c, e, d, a) clobbers(af, b, de, hl)
        ld ixl,e
        ld ixh,a
        add a,d
        ld iyl,a
.star:  ld e,(hl)
        inc hl
        ld a,(hl)
        add a,ixl
        cp iyl
        jr c,.put
        sub ixh
.put:   call star_put
        djnz .star
        ret

; For column e and row a. Steps hl on.
routine star_put in(a, c, e, hl) out(hl) clobbers(af, de)
        inc hl
        push hl
        rrca
        rrca
        rrca
        ld d,a
        and 0E0h
        or e
        ld e,a
        ld a,d
        and 3
        ld d,a
        ld hl,screen_names
        add hl,de
        ld a,(hl)
        pop hl
        or a
        ret nz
        ld a,e
        di
        out (vdp_control),a
        ld a,d
        add a,high game_names + 40h
        ei
        out (vdp_control),a
        ld a,c
        out (vdp_data),a
        ret
