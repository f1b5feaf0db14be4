; Quotients and remainders. Dividing by zero gives all ones, and the dividend as the remainder.

; d = d / e and a = the remainder, unsigned. Up to 370 cycles.
routine divide_8 in(d, e) out(d, a) clobbers(f) pure
        ; The top four bits of the quotient are zero if those of the dividend are below e.
        ld a,d
        rrca
        rrca
        rrca
        rrca
        and 0Fh
        cp e
        jr nc,.long
    rept 4
        sla d
    endm
        jp .short
.long:  xor a
    rept 4
        sla d
        rla
        cp e
        jr c,.next
        sub e
        inc d
.next:
    endm
.short:
    rept 3
        sla d
        rla
        cp e
        jr c,.later
        sub e
        inc d
.later:
    endm
        sla d
        rla
        cp e
        ret c
        sub e
        inc d
        ret

; hl = hl / c and a = the remainder, unsigned. Up to 870 cycles.
routine divide_16_8 in(hl, c) out(hl, a) clobbers(f) pure
        ld a,h
        cp c
        jr nc,.long
        ; The quotient fits a byte.
        ld h,l
        ld l,0
        jp .short
.long:  rrca
        rrca
        rrca
        and 1Fh
        cp c
        jr nc,.longest
        ; The high byte of the quotient is under 8.
        ld a,h
        ld h,l
        ld l,0
.take:  sub c
        inc l
        cp c
        jr nc,.take
        jp .short
.longest:
        xor a
        ; Eight bits of the dividend cannot overflow a.
    rept 8
        add hl,hl
        rla
        cp c
        jr c,.next
        sub c
        inc l
.next:
    endm
.short: bit 7,c
        jr nz,.large
    rept 7
        add hl,hl
        rla
        cp c
        jr c,.later
        sub c
        inc l
.later:
    endm
        add hl,hl
        rla
        cp c
        ret c
        sub c
        inc l
        ret
.large:
    rept 8
        add hl,hl
        rla
        jr c,.goes
        cp c
        jr c,.stays
.goes:  sub c
        inc l
.stays:
    endm
        ret

; hl = hl / c rounded towards zero, with hl signed and c not. Up to 990 cycles.
routine divide_signed_16_8 in(hl, c) out(hl) clobbers(af) pure
        bit 7,h
        jp z,divide_16_8
        xor a
        cp c
        jp z,divide_16_8
        sub l
        ld l,a
        sbc a,a
        sub h
        ld h,a
        call divide_16_8
        xor a
        sub l
        ld l,a
        sbc a,a
        sub h
        ld h,a
        ret

; hl = hl / de and de = the remainder, unsigned. Up to 940 cycles.
routine divide_16 in(hl, de) out(hl, de) clobbers(af, bc) pure
        ld a,d
        or a
        jr nz,.wide
        or e
        jr z,.zero
        ld c,e
        call divide_16_8
        ld e,a
        ret
.zero:  ex de,hl
        dec hl
        ret
        ; The quotient fits a byte, which gathers in a as the dividend leaves it.
.wide:  ld a,h
        cp d
        jr c,.less
        xor a
        sub e
        ld c,a
        sbc a,a
        sub d
        ld b,a
        ld a,l
        ld l,h
        ld h,0
    rept 8
        rla
        adc hl,hl
        add hl,bc
        jr c,.next
        add hl,de
        or a
.next:
    endm
        rla
        ex de,hl
        ld l,a
        ld h,0
        ret
.less:  ex de,hl
        ld hl,0
        ret

; hl = hl / de rounded towards zero, and de = the remainder, which has the sign of hl. Up to 1210 cycles.
routine divide_signed_16 in(hl, de) out(hl, de) clobbers(af, bc) pure
        ld a,h
        or d
        jp p,divide_16
        ld a,d
        or e
        jp z,divide_16
        ld a,h
        xor d
        ld a,h
        push af
        bit 7,h
        call nz,.negate_hl
        bit 7,d
        call nz,.negate_de
        call divide_16
        pop af
        ld b,a
        call m,.negate_hl
        bit 7,b
        ret z
.negate_de:
        xor a
        sub e
        ld e,a
        sbc a,a
        sub d
        ld d,a
        ret
.negate_hl:
        xor a
        sub l
        ld l,a
        sbc a,a
        sub h
        ld h,a
        ret
