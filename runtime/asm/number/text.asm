; Numbers as PRINT and STR$ show them.

variable number_characters 22 within_page
variable decimal_digits 14 within_page

; b characters at hl, followed by a space: "-" or a space, then the number.
routine number_text in(hl) out(hl, b) novideo
        ld a,(hl)
        or a
        jr nz,.decimal
        inc hl
        ld a,(hl)
        inc hl
        ld h,(hl)
        ld l,a
        jp integer_text
.decimal:
        push af
        call decimal_unpack
        pop af
        ld hl,number_characters
        ld (hl),' '
        jp p,.signed
        ld (hl),'-'
.signed:
        inc l
        and 7Fh
        sub number_bias-1
        cp 16
        jr c,.plain
        push af
        ld a,2
        call .digits
        pop af
        sub 2
        call exponent_text
        jr .end
.plain: call .digits
.end:   ld (hl),' '
        ld a,l
        ld l,low number_characters
        sub l
        ld b,a
        ret

; Writes the digits at hl with a - 1 of them before the point, less any trailing zeros.
.digits:
        ex de,hl
        ld hl,decimal_digits
        ld b,0
        sub 1
        ld c,a
        jr z,.point
        jr nc,.whole
        ld a,'.'
        ld (de),a
        inc e
        ld a,'0'
        ld c,b
        jr .rest
.whole: push bc
        ldir
        pop bc
.point: ld a,'.'
.rest:  ld (de),a
        ld a,14
        sub c
        ex de,hl
        ret z
        ex de,hl
        inc e
        ld c,a
        ldir
        ex de,hl
        ld a,'0'
.trim:  dec l
        cp (hl)
        jr z,.trim
        ld a,(hl)
        cp '.'
        ret z
        inc l
        ret

; Writes the signed exponent a at hl, as "E+05" is written, and moves hl past it.
routine exponent_text
        ld (hl),'E'
        inc l
        ld (hl),'+'
        or a
        jp p,.size
        ld (hl),'-'
        neg
.size:  inc l
        ld (hl),'0'-1
.ten:   inc (hl)
        sub 10
        jr nc,.ten
        inc l
        add a,'0'+10
        ld (hl),a
        inc l
        ret

; Spells out the mantissa of the decimal hl in decimal_digits.
routine decimal_unpack
        ex de,hl
        ld hl,decimal_digits
        ld b,7
.pair:  inc de
        ld a,(de)
        ld (hl),a
        ld a,'0'
        rrd
        ld c,a
        ld a,(hl)
        or '0'
        ld (hl),a
        inc l
        ld (hl),c
        inc l
        djnz .pair
        ret
