; Text as a number, for VAL and INPUT. The text is b bytes at hl, and both follow the reading.

; a = the next character that is not blank, with letters in upper case, or 0 at the end.
routine text_next
        inc hl
        dec b
; The same without first stepping over a character.
text_peek:
        ld a,b
        or a
        ret z
        ld a,(hl)
        cp ' '
        jr z,text_next
        cp 9
        jr z,text_next
        cp 10
        jr z,text_next
text_upper:
        cp 'a'
        ret c
        sub 'a'-'A'
        ret

; Reads as much of the text as makes a number, into the accumulator.
routine number_read
        call text_peek
        cp '&'
        jp z,number_read_word
        ld de,0
    rept 4,pair
        ld (number_result+1+2*pair),de
    endm
        call .sign
        ld a,c
        ex af,af'
        ; ix is the exponent, d counts the digits kept, and e is 1 after the point.
        ld ix,number_bias
        call text_peek
.character:
        cp '.'
        jr nz,.digit
        bit 0,e
        jr nz,.suffix
        inc e
        jr .next
.digit: sub '0'
        cp 10
        jr nc,.suffix
        ld c,a
        or d
        jr nz,.significant
        or e
        jr z,.next
        dec ix
        jr .next
.significant:
        bit 0,e
        jr nz,.keep
        inc ix
.keep:  bit 4,d
        call z,.store
.next:  call text_next
        jr .character

.suffix:
        push de
        call text_peek
        cp 'E'
        jr z,.mark
        cp 'D'
        jr z,.exponent
        cp '%'
        jr z,.typed
        cp '!'
        jr z,.typed
        cp '#'
        jr nz,.finish
.typed: inc hl
        dec b
        jr .finish
        ; ELSE and EQV are not exponents.
.mark:  push hl
        push bc
        call text_next
        pop bc
        pop hl
        cp 'L'
        jr z,.finish
        cp 'Q'
        jr z,.finish
.exponent:
        call text_next
        call .sign
        ld de,0
        call text_peek
.figure:
        sub '0'
        cp 10
        jr nc,.scale
        ; From 1024 up it is out of range whatever the digits are.
        bit 2,d
        call z,.times_ten
        call text_next
        jr .figure
.scale: ex de,hl
        inc c
        call m,word_negate
        ex de,hl
        add ix,de
        xor a

.finish:
        pop de
        push hl
        push bc
        push af
        call .value
        pop af
        push af
        cp '!'
        call z,number_single
        pop af
        cp '%'
        jr nz,.shrink
        call number_to_integer
        call number_from_integer
.shrink:
        call number_shrink
        pop bc
        pop hl
        ret

.value: inc d
        dec d
        jp z,number_zero
        push ix
        pop hl
        ld a,l
        and 80h
        or h
        jp nz,number_overflow
        or l
        jp z,number_zero
        ex af,af'
        or l
        ld (number_result),a
        jp decimal_round

; Steps over the sign in a, if it is one; c = 80h for a minus, else 0.
.sign:  ld c,80h
        cp '-'
        jp z,text_next
        ld c,0
        cp '+'
        jp z,text_next
        ret

; Puts c in place d of the mantissa.
.store: push hl
        ld hl,number_result+1
        ld a,d
        rra
        and 7
        add a,l
        ld l,a
        ld a,c
        bit 0,d
        jr nz,.low
        add a,a
        add a,a
        add a,a
        add a,a
.low:   or (hl)
        ld (hl),a
        inc d
        pop hl
        ret

; de = de * 10 + a, or 1024 if that is more.
.times_ten:
        push hl
        ld h,d
        ld l,e
        add hl,hl
        add hl,hl
        add hl,de
        add hl,hl
        ld e,a
        ld d,0
        add hl,de
        ex de,hl
        pop hl
        ld a,d
        cp 4
        ret c
        ld de,1024
        ret

; The same for text that starts with "&". Blanks end its digits.
routine number_read_word
        call text_next
        ld c,16
        cp 'H'
        jr z,.digits
        ld c,8
        cp 'O'
        jr z,.digits
        ld c,2
        cp 'B'
        ld e,2
        jp nz,basic_error
.digits:
        ld de,0
.digit: inc hl
        dec b
        jr z,.done
        ld a,(hl)
        call text_upper
        sub '0'
        cp 10
        jr c,.valued
        sub 'A'-'0'
        jr c,.done
        cp 6
        jr nc,.done
        add a,10
.valued:
        cp c
        jr nc,.done
        ex de,hl
        push bc
        srl c
.double:
        add hl,hl
        jp c,number_overflow
        srl c
        jr nz,.double
        pop bc
        or l
        ld l,a
        ex de,hl
        jr .digit
.done:  ex de,hl
        call number_from_integer
        ex de,hl
        ret
