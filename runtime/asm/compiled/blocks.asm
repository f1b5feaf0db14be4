; The block moves that compiled code calls where a loop of its own would be long.

; Fills bc bytes from hl, at least 1, with a. 17 cycles a byte.
routine memory_fill in(hl, bc, a) clobbers(af, bc, de, hl) novideo
        ld e,a
        ld a,c
        and 7
        jr z,.eights
.odd:   ld (hl),e
        inc hl
        dec a
        jr nz,.odd
.eights:
        ld a,c
        rept 3
        srl b
        rra
        endm
        ld d,b
        ld b,a
        or a
        jr z,.pages
.eight:
        rept 8
        ld (hl),e
        inc hl
        endm
        djnz .eight
.pages: dec d
        jp p,.eight
        ret

; Copies bc bytes, at least 1, from hl to de, upwards. 19 cycles a byte.
routine memory_copy in(hl, de, bc) clobbers(af, bc, de, hl) novideo
.odd:   ld a,c
        and 7
        jr z,.eight
        ldi
        jp pe,.odd
        ret
.eight:
        rept 8
        ldi
        endm
        jp pe,.eight
        ret
