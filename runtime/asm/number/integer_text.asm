; Words as decimal text, for both languages.

; A sign, five digits, a space, and five bytes that stay 0.
variable integer_characters 12 within_page

; b characters at hl, followed by a space: "-" or a space, then the digits.
routine integer_text in(hl) out(hl, b) clobbers(af, c, de) novideo
        ld a,h
        push af
        call word_size
        call unsigned_text
        pop af
        inc b
        dec l
        ld (hl),' '
        rla
        ret nc
        ld (hl),'-'
        ret

; b digits at hl, followed by a space. About 450 cycles for a byte, and 900 for five digits.
routine unsigned_text in(hl) out(hl, b) clobbers(af, c, de) novideo
        ld de,integer_characters+3
        ld a,h
        or a
        jr nz,.word
        ld a,l
        cp 10
        jr c,.single
        push de
        jr .hundreds
.single:
        ld hl,integer_characters+6
        ld (hl),' '
        dec l
        add a,'0'
        ld (hl),a
        ld b,1
        ret
.word:  dec e
        push de
        cp high 10000
        jr c,.thousands
        pop de
        dec e
        push de
        ld bc,-10000
        call .digit
.thousands:
        ld bc,-1000
        call .digit
.hundreds:
        ld bc,-100
        call .digit
        ld a,l
        ex de,hl
        ld b,'0'-1
.ten:   inc b
        sub 10
        jr nc,.ten
        ld (hl),b
        inc l
        add a,'0'+10
        ld (hl),a
        ld a,l
        inc l
        ld (hl),' '
        pop hl
        sub l
        ld b,a
        ld a,'0'
.leading:
        cp (hl)
        jr nz,.found
        inc l
        djnz .leading
.found: inc b
        ret
.digit: ld a,'0'-1
.count: inc a
        add hl,bc
        jr c,.count
        sbc hl,bc
        ld (de),a
        inc e
        ret
