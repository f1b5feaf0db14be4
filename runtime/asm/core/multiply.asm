; Products. Each routine skips the leading zero bits of its multiplier.

; hl = h * e, unsigned. Up to 325 cycles.
routine multiply_8 in(h, e) out(hl) clobbers(af, d) pure
        ld a,h
        ld d,0
; The low word of de * a, with a unsigned. Keeps de. Up to 312 cycles.
entry multiply_16_8 in(de, a) out(hl) clobbers(af) pure
        ld h,d
        ld l,e
        cp 16
        jr nc,.large
        add a,a
        add a,a
        add a,a
        add a,a
        add a,a
        jr c,.bit2
        add a,a
        jr c,.bit1
        add a,a
        jr c,.bit0
        ret m
        ld h,a
        ld l,a
        ret
.large: add a,a
        jr c,.bit6
        add a,a
        jr c,.bit5
        add a,a
        jr c,.bit4
        add a,a
        jp .bit3
; Goes on with a product in hl: hl = hl * 256 + de * a.
.byte:  add hl,hl
        add a,a
        jr nc,.bit6
        add hl,de
.bit6:  add hl,hl
        add a,a
        jr nc,.bit5
        add hl,de
.bit5:  add hl,hl
        add a,a
        jr nc,.bit4
        add hl,de
.bit4:  add hl,hl
        add a,a
        jr nc,.bit3
        add hl,de
.bit3:  add hl,hl
        add a,a
        jr nc,.bit2
        add hl,de
.bit2:  add hl,hl
        add a,a
        jr nc,.bit1
        add hl,de
.bit1:  add hl,hl
        add a,a
        jr nc,.bit0
        add hl,de
.bit0:  add hl,hl
        ret p
        add hl,de
        ret

; The low word of de * bc, signed or not. Up to 725 cycles.
routine multiply_16 in(de, bc) out(hl) clobbers(af, bc, de) pure
        ld a,b
        or a
        jr nz,.wide
        ld a,d
        or a
        ld a,c
        jp nz,multiply_16_8
        cp e
        jp c,multiply_16_8
        ld a,e
        ld e,c
        jp multiply_16_8
.wide:  inc d
        dec d
        jr nz,.both
        ld a,e
        ld d,b
        ld e,c
        jp multiply_16_8
.both:  inc a
        jr z,.minus
        ld a,d
        inc a
        jr z,.swap
        ld a,b
        call multiply_16_8
        ld a,c
        jp multiply_8.byte
.swap:  ld a,e
        ld d,b
        ld e,c
        ld c,a
; The multiplier is c - 256, which is often small once both are negated.
.minus: xor a
        sub e
        ld e,a
        sbc a,a
        sub d
        ld d,a
        xor a
        sub c
        jp nz,multiply_16_8
        ld h,e
        ld l,a
        ret

; The low word of de * bc, and whether the product is outside -32768 to 32767. Up to 1800 cycles,
; and 400 for two bytes.
routine multiply_overflows in(de, bc) out(hl, cf) clobbers(af, bc, de) pure
        ld a,d
        or b
        jr nz,.signed
        ld a,c
        cp e
        jr c,.bytes
        ld a,e
        ld e,c
.bytes: call multiply_16_8
        ld a,h
        rla
        ret
.signed:
        push de
        push bc
        bit 7,d
        jr z,.other
        xor a
        sub e
        ld e,a
        sbc a,a
        sub d
        ld d,a
.other: bit 7,b
        jr z,.sizes
        xor a
        sub c
        ld c,a
        sbc a,a
        sub b
        ld b,a
.sizes: call multiply_carries
        pop bc
        pop de
        jr c,.outside
        ld a,d
        xor b
        ld a,h
        jp m,.negative
        rla
        ret
.negative:
        or l
        ret z
        xor a
        sub l
        ld l,a
        sbc a,a
        sub h
        ld h,a
        cp 80h
        ret
.outside:
        call multiply_16
        scf
        ret

; Whether de * bc is over 65535, unsigned. If it is not, hl holds the product. Up to 825 cycles.
routine multiply_carries in(de, bc) out(cf) clobbers(af, bc, de, hl) pure
        ld a,b
        or a
        ld a,c
        jr z,.byte
        ld a,d
        add a,0FFh
        ret c
        ld a,e
        ld d,b
        ld e,c
.byte:  inc d
        dec d
        jr nz,.wide
        call multiply_16_8
        or a
        ret
.wide:  ld c,a
        ld b,e
        ld e,d
        ld d,0
        call multiply_16_8
        ld a,h
        add a,0FFh
        ret c
        ld a,c
        ld e,b
        ld b,l
        call multiply_16_8
        ld a,h
        add a,b
        ld h,a
        ret
