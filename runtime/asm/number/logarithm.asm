; LOG, EXP and powers. A logarithm is worked out as a wide number: 4 whole digits and 18 of
; fraction, a negative one in tens' complement. Multiplying by 1 + 10^-n is a shift and an addition,
; and adds a known amount to the logarithm.

wide_size equ 11
wide_stages equ 9

variable wide_logarithm wide_size within_page
variable wide_value wide_size within_page
; Four bytes of zeros, then a copy of wide_value.
variable wide_shifted 4+wide_size within_page

; ln 10, then ln (1 + 10^-n) for n from 0 to 8.
data wide_logarithms within_page
        db 00h,02h,30h,25h,85h,09h,29h,94h,04h,56h,84h
        db 00h,00h,69h,31h,47h,18h,05h,59h,94h,53h,09h
        db 00h,00h,09h,53h,10h,17h,98h,04h,32h,48h,60h
        db 00h,00h,00h,99h,50h,33h,08h,53h,16h,80h,83h
        db 00h,00h,00h,09h,99h,50h,03h,33h,08h,35h,33h
        db 00h,00h,00h,00h,99h,99h,50h,00h,33h,33h,08h
        db 00h,00h,00h,00h,09h,99h,99h,50h,00h,03h,33h
        db 00h,00h,00h,00h,00h,99h,99h,99h,50h,00h,00h
        db 00h,00h,00h,00h,00h,09h,99h,99h,99h,50h,00h
        db 00h,00h,00h,00h,00h,00h,99h,99h,99h,99h,50h

; de += hl and de -= hl, for wide numbers given by their last bytes. Keep bc, de and hl.
routine wide_add
        push de
        push hl
        or a
        call digits_add
        call digits_add_end-3*digits_sum_step
        pop hl
        pop de
        ret

routine wide_subtract
        push de
        push hl
        or a
        call digits_subtract
        call digits_subtract_end-3*digits_sum_step
        pop hl
        pop de
        ret

; Zeroes the wide number at hl; de = its last byte.
routine wide_clear
        ld b,wide_size
.byte:  ld (hl),0
        inc hl
        djnz .byte
        dec hl
        ex de,hl
        ret

; Divides the wide number at hl by ten. Keeps bc and de.
routine wide_right
        xor a
        call digits_right
        jp digits_right+5*digits_shift_step

; Sets wide_value to the mantissa of the decimal hl.
routine wide_from_mantissa
        push hl
        ld hl,wide_value
        call wide_clear
        pop hl
        inc hl
        ld e,low (wide_value+2)
        ld bc,7
        ldir
        ret

; Multiplies wide_value by 1 + 10^-c, leaving de at its end and hl at the end of what was added.
routine wide_grow
        push bc
        ld hl,wide_value
        ld de,wide_shifted+4
        ld bc,wide_size
        ldir
        pop bc
        ld hl,wide_shifted+4
        bit 0,c
        call nz,wide_right
        ld a,c
        srl a
        cpl
        add a,low (wide_shifted+4+wide_size)
        ld l,a
        ld de,wide_value+wide_size-1
        jp wide_add

; Makes wide_logarithm positive; a = 80h if it was not, else 0.
routine wide_logarithm_size
        ld a,(wide_logarithm)
        and 80h
        ret z
wide_logarithm_negate:
        ld hl,wide_logarithm+wide_size-1
        ld b,wide_size
        call digits_negate
        ld a,80h
        ret

; The number worth the wide number at hl times 10^c, with the sign a. It must not be 0.
routine wide_to_number
        ex af,af'
        ld a,c
        add a,number_bias+4
        ld c,a
        ld b,wide_size
.leading:
        ld a,(hl)
        or a
        jr nz,.found
        inc l
        dec c
        dec c
        djnz .leading
.found: ld de,number_result+1
        ld ixl,8
.byte:  xor a
        cp b
        jr z,.put
        dec b
        ld a,(hl)
        inc hl
.put:   ld (de),a
        inc e
        dec ixl
        jr nz,.byte
        ld hl,number_result+8
        ld a,(number_result+1)
        cp 10h
        jr nc,.normal
        dec c
        xor a
        call digits_left
        ; The exponent is between -30 and 160.
.normal:
        ld a,c
        dec a
        cp 0C0h
        jp nc,number_zero
        inc a
        jp m,number_overflow
        ex af,af'
        or c
        ld (number_result),a
        jp decimal_round

; wide_logarithm = ln hl, for a positive decimal.
routine decimal_logarithm
        ld a,(hl)
        push af
        call wide_from_mantissa
        ld hl,wide_logarithm
        call wide_clear
        ld hl,wide_logarithms+wide_size-1
        pop af
        sub number_bias
        ld b,a
        jr z,.stages
        jr c,.down
.up:    call wide_add
        djnz .up
        jr .stages
.down:  call wide_subtract
        inc b
        jr nz,.down
        ; The mantissa is brought up to just under 1, where ln x is x - 1.
.stages:
        ld c,0
.stage: ld a,l
        add a,wide_size
        ld l,a
.grow:  push hl
        call wide_grow
        ld a,(wide_value+1)
        or a
        jr nz,.too_far
        pop hl
        ld de,wide_logarithm+wide_size-1
        call wide_subtract
        jr .grow
.too_far:
        call wide_subtract
        pop hl
        inc c
        ld a,c
        cp wide_stages
        jr c,.stage
        ld hl,9999h
        ld (wide_value),hl
        ex de,hl
        ld de,wide_logarithm+wide_size-1
        jp wide_add

; About 60,000 cycles.
routine number_log in(hl) out(hl) novideo
        call number_sign
        dec a
        jp nz,illegal_function_call
        call number_store_argument
        ld de,number_minus_one
        call number_add
        call decimal_operand
        ld a,(hl)
        and 7Fh
        cp number_bias-3
        jr c,.near_one
        ld hl,series_argument
        call decimal_operand
        call decimal_logarithm
        call wide_logarithm_size
        ld hl,wide_logarithm
        ld c,0
        jp wide_to_number
        ; Here the wide number would have too few significant digits.
.near_one:
        call number_store_argument
        ld de,.terms
        jp number_series
.terms: db 40h,33h,33h,33h,33h,33h,33h,33h
        db 0C0h,50h,0,0,0,0,0,0

; About 60,000 cycles.
routine number_exp in(hl) out(hl) novideo
        call decimal_operand
        ld a,(hl)
        push af
        call wide_from_mantissa
        pop af
; e to the power of wide_value, with the sign and exponent of the head a.
wide_exponential:
        ld c,a
        and 7Fh
        sub number_bias
        ld b,a
        jr z,.scaled
        jr c,.smaller
.larger:
        ld hl,wide_value+wide_size-1
        xor a
        call digits_left
        call digits_left+5*digits_shift_step
        call .check_range
        djnz .larger
        jr .scaled
.smaller:
        ld hl,wide_value
        call wide_right
        inc b
        jr nz,.smaller
.scaled:
        call .check_range
        push bc
        ld hl,wide_value
        ld de,wide_logarithm
        ld bc,wide_size
        ldir
        pop bc
        bit 7,c
        call nz,wide_logarithm_negate
        ld hl,wide_logarithms+wide_size-1
        ld de,wide_logarithm+wide_size-1
        ; Each stage's count goes on the stack. The first is the power of ten.
        ld bc,(wide_stages+1)*256
.raise: ld a,(wide_logarithm)
        rla
        jr nc,.take
        call wide_add
        dec c
        jr .raise
.more:  inc c
.take:  call wide_subtract
        jr nc,.more
        call wide_add
        push bc
        ld c,0
        ld a,l
        add a,wide_size
        ld l,a
        djnz .take
        ; What is left is so small that its exponential is 1 more.
        ld hl,wide_logarithm
        ld de,wide_value
        ld c,wide_size
        ldir
        ld a,1
        ld (wide_value+1),a
        ld c,wide_stages-1
.stage: pop hl
        ld b,l
        inc b
        jr .counted
.grow:  call wide_grow
.counted:
        djnz .grow
        dec c
        jp p,.stage
        pop bc
        ld hl,wide_value
        xor a
        jp wide_to_number

.check_range:
        ld a,(wide_value)
        cp 2
        ret c
        pop af
        bit 7,c
        jp nz,number_zero
        jp number_overflow
