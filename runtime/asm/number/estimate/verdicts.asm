; What an estimate says for certain about its decimal. Each sets cf where it cannot tell.

; a = -1 or 1.
routine estimated_sign out(a, cf) novideo
        ld a,(estimate+estimate_lost)
        rra
        ret c
        call estimate_fetch
        scf
        sbc hl,de
        sbc a,0
        ret c
        ld a,b
        rla
        sbc a,a
        or 1
        ret

; INT.
routine estimated_floor out(hl, cf) novideo
        call estimated_sign
        ret c
        call estimated_fix
        ret c
        ld a,(estimate+estimate_sign)
        or a
        ret p
        dec hl
        ret

; FIX. Both ends of the estimate must have the same whole part, and neither may be whole.
routine estimated_fix out(hl, cf) novideo
        ld a,(estimate+estimate_lost)
        rra
        ret c
        call estimate_fetch
        push hl
        ld b,a
        add hl,de
        adc a,0
        ld l,h
        ld h,a
        ex (sp),hl
        jr c,.unsure
        ld a,b
        scf
        sbc hl,de
        sbc a,0
        ld l,h
        ld h,a
        jr nc,.bounded
        ld hl,0
.bounded:
        ld a,15
        sub c
        jp m,.unsure
        pop de
        inc a
        ld b,a
        xor a
        call estimate_shift
        ld a,l
        xor e
        ld l,a
        ld a,h
        xor d
        or l
        scf
        ret nz
        ex de,hl
        ld a,(estimate+estimate_sign)
        rla
        call c,word_negate
        or a
        ret
.unsure:
        pop de
        scf
        ret
