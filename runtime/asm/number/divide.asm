; Quotients.

; It follows the rows of multiples and is laid out as they are, with five zeros after it.
decimal_remainder equ digit_multiples+80

routine division_by_zero noreturn
        ld e,11
        jp basic_error

; hl / de, small if both are and it is whole. Two full decimals take about 17,000 cycles.
routine number_divide in(hl, de) out(hl) novideo
        ld a,(de)
        or (hl)
        jr nz,.decimal
        call small_values
entry integer_divide in(hl, de) out(hl) novideo
        push hl
        push de
        call divide_signed_16
        ld a,d
        or e
        pop de
        pop bc
        jr nz,.fraction
        ; Division by zero and -32768/-1 give quotients that these tests turn away.
        ld a,d
        or e
        jr z,.fraction
        ld a,h
        xor 80h
        or l
        jp nz,number_from_integer
.fraction:
        ld h,b
        ld l,c
        call decimal_from_words
.decimal:
        call decimal_operands
        ld a,(de)
        and 7Fh
        jp z,division_by_zero
        ld c,a
        ld a,(hl)
        and 7Fh
        jp z,number_zero
        add a,number_bias+1
        sub c
        call decimal_head
        push af
        push de
        ld de,decimal_remainder
        call number_store
        xor a
        ld (decimal_remainder),a
        pop hl
        call multiples_begin
        ld hl,0
    rept 4,pair
        ld (number_result+1+2*pair),hl
    endm
        ld hl,digit_multiples+9
        ld de,decimal_remainder+1
        ld b,7
        call bytes_order
        pop de
        jr nc,.first_digit
        dec d
        ld a,d
        add a,a
        jp z,number_zero
        ld hl,decimal_remainder+7
        xor a
        call digits_left
.first_digit:
        ld a,d
        ld (number_result),a
        ld hl,digit_multiples+8
        call decimal_length
        ld a,c
        cp 3
        jp nc,divide_long
        ld a,(digit_multiples+10)
        and 0Fh
        jp nz,divide_long
        jp divide_short

; Both ways of dividing give the accumulator 15 digits of decimal_remainder over row 1, and round.
; With each pair of digits, one more of the remainder's last bytes stops moving up. That costs the
; quotient up to four in its last place, just as in the interpreter.

; For a divisor of c bytes.
routine divide_long
        call multiples_fill
        ld hl,digits_subtract_end
        call digits_entry
        ld iy,digits_left
        ld a,low decimal_remainder
        add a,c
        ld e,a
        ld d,7
        ld hl,number_result
.pair:  inc l
        ld a,(decimal_remainder+1)
        or a
        call z,.stop_if_exact
        call .digit
        call .digit
        inc iy
        inc iy
        inc iy
        dec d
        jr nz,.pair
        inc l
        call .digit
        xor a
        rld
        jp decimal_round

.stop_if_exact:
        exx
        ld hl,decimal_remainder
        ld bc,8
.byte:  cpi
        jr nz,.inexact
        jp pe,.byte
        pop af
        ld hl,number_result
        ret
.inexact:
        exx
        ret

; Shifts the next digit into (hl). Rows are taken from the remainder up to e; byte d is the last to
; move.
.digit: exx
        ld de,(decimal_remainder)
        ld hl,digit_multiples+5*8+1
        ld bc,-7
        ld a,d
        cp (hl)
        dec l
        ld a,e
        sbc a,(hl)
        jr c,.lower
        ld l,low (digit_multiples+10*8)
.lower: add hl,bc
        ld a,d
        cp (hl)
        dec hl
        ld a,e
        sbc a,(hl)
        jr c,.lower
        ; The row's first two bytes fit. Should the rest not, the digit is one too large.
        ld a,l
        sub low digit_multiples
        jr z,.shift
        ld b,a
        exx
        ld a,e
        exx
        ld e,a
        sub low decimal_remainder
        add a,l
        ld l,a
        ld d,h
        call digits_enter
        call c,.give_back
        ld a,b
        rrca
        rrca
        rrca
.shift: exx
        rld
        ld a,d
        exx
        add a,low decimal_remainder
        ld l,a
        xor a
        call .enter_shift
        exx
        ret
.enter_shift:
        jp (iy)
.give_back:
        ld a,b
        sub 8
        ld b,a
        ld l,low (digit_multiples+15)
        ld e,low (decimal_remainder+7)
        jp digits_add

; For a divisor of up to three digits, which fits a register pair, as does the remainder's top.
routine divide_short
        ld ix,digit_multiples+8
        call .top_digits
        call word_negate
        push hl
        ld ix,decimal_remainder
        call .top_digits
        pop de
        ld iy,number_result+1
        ld a,6
.pair:  ex af,af'
        ld a,h
        or l
        jr z,.maybe_exact
.inexact:
        call .high_digit
        ld a,(ix+2)
        call .bring_down
        call .low_digit
        inc ix
        inc iy
        call .bring_down_high
        ex af,af'
        dec a
        jr nz,.pair
        call .high_digit
        call .stick
        call .low_digit
        inc iy
        call .stick
        call .high_digit
        jp decimal_round

.maybe_exact:
        ld a,(ix+2)
        and 0Fh
    rept 5,later
        or (ix+3+later)
    endm
        jr nz,.inexact
        ld hl,number_result
        ret

.high_digit:
        ld a,-10h
.tens:  add a,10h
        add hl,de
        jr c,.tens
        sbc hl,de
        ld (iy+0),a
        ret
.low_digit:
        ld a,(iy+0)
        dec a
.units: inc a
        add hl,de
        jr c,.units
        sbc hl,de
        ld (iy+0),a
        ret

; Moves all but the remainder's last digit up.
.stick: ld a,h
        or l
        ret z
        ld c,10
        call divide_16_8
        push af
        xor a
        call .bring_down
        pop af
        jr .bring_down

; hl = the whole byte at ix and the three digits after it.
.top_digits:
        ld l,(ix+0)
        ld h,0
        ld a,(ix+1)
        call .bring_down_top
        ld a,(ix+1)
        call .bring_down
.bring_down_high:
        ld a,(ix+2)
.bring_down_top:
        rrca
        rrca
        rrca
        rrca
.bring_down:
        ld b,h
        ld c,l
        add hl,hl
        add hl,hl
        add hl,bc
        add hl,hl
        and 0Fh
        ret z
        ld c,a
        ld b,0
        add hl,bc
        ret

; INT(hl / de). It needs no decimal division if de is small and positive and hl is in range.
routine number_int_divide in(hl, de) out(hl) novideo
        push hl
        push de
        ld a,(de)
        or a
        jr nz,.general
        ld a,(hl)
        or a
        jr z,.small
        jp m,.general
        ; The quotient could round up to a whole number only if this byte of the fraction were 99.
        ld bc,4
        ex de,hl
        ld h,d
        ld l,e
        add hl,bc
        ld a,(hl)
        cp 99h
        jr z,.general
        call decimal_word
        jr c,.general
        ex de,hl
        pop hl
        push hl
        inc hl
        ld a,(hl)
        inc hl
        ld h,(hl)
        ld l,a
        ex de,hl
        jr .words
.small: call small_values
.words: dec de
        bit 7,d
        jr nz,.general
        inc de
        bit 7,d
        jr nz,.general
        pop af
        pop af
        call divide_signed_16
        bit 7,d
        jp z,number_from_integer
        dec hl
        jp number_from_integer
.general:
        pop de
        pop hl
        call number_divide
        jp number_int

; hl \ de as a number, since -32768 \ -1 is no word. de is not 0.
routine integer_quotient in(hl, de) out(hl) novideo
        ld a,h
        xor d
        push af
        call divide_signed_16
        pop af
        jp m,number_from_integer
        jp number_from_unsigned
