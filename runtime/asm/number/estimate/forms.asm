; Estimates: short binary numbers that carry a bound on their error. Where only the whole part or
; the sign of a fraction matters, an estimate nearly always settles it.
;
; An estimate stands for a decimal within `error` of `size`, both in units of 2 ^ (exponent - 24).
; The bound covers the decimal's own rounding. The top bit of the size is set, unless that would
; take the error to 4000h. If the decimal routine might have failed, the estimate is lost.
;
; Routines work on the accumulator, and take a left operand by address. In registers, a:hl is the
; size, de the error, c the exponent and bit 7 of b the sign.

estimate_lost equ 0
estimate_exponent equ 1
estimate_sign equ 2
estimate_error equ 3
estimate_size equ 5
estimate_most_exponent equ 48

variable estimate 8

; Copies the accumulator to de. zf unless it is lost.
routine estimate_keep in(de) out(zf) clobbers(af, bc, de, hl) novideo
        ld hl,estimate
        ld a,(hl)
        or a
        jp .copy
entry estimate_load in(hl) clobbers(f, bc, de, hl) novideo
        ld de,estimate
.copy:
    rept 8
        ldi
    endm
        ret

routine estimate_word in(hl) novideo
        xor a
        ld (estimate+estimate_lost),a
        ld d,a
        ld e,a
        ld b,h
        ld c,16
        call word_size
        ld a,h
        ld h,l
        ld l,e
        or a
        jr nz,.placed
        ld c,8
        or h
        ld h,e
        jp z,estimate_nought
.placed:
        jp m,estimate_store
.up:    dec c
        add hl,hl
        adc a,a
        jp p,.up
        jp estimate_store

; Recent decimals, each as its first five bytes and then its estimate.
variable estimate_memory 8*16 within_page

routine estimate_number in(hl) novideo
        ld a,(hl)
        or a
        jr nz,.decimal
        call number_to_integer
        jp estimate_word
.decimal:
        push hl
        rlca
    rept 2
        inc hl
        add a,(hl)
    endm
        and 7
    rept 4
        add a,a
    endm
        add a,low estimate_memory
        ld e,a
        ld d,high estimate_memory
        pop hl
        push hl
        push de
        ld b,5
        call bytes_order
        ex de,hl
        pop de
        jr nz,.new
        pop de
        jp estimate_load
.new:   pop hl
        push hl
        ld bc,5
        ldir
        pop hl
        push de
        call estimate_decimal
        pop de
        jp estimate_keep

; Seven of the decimal hl's digits make an integer, which a power of ten scales.
routine estimate_decimal
        ld a,(hl)
        and 7Fh
        sub number_bias+least_estimated_digits
        cp estimated_powers
        jp nc,estimate_lose
        add a,a
        add a,a
        add a,a
        ex de,hl
        ld hl,estimate_powers
        ld c,a
        ld b,0
        add hl,bc
        push hl
        push de
        pop ix
        xor a
        ld (estimate+estimate_lost),a
        ld e,(ix+1)
        ld h,a
        ld l,a
        call .add_pair
        ld b,(ix+2)
        call .next_pair
        ld b,(ix+3)
        call .next_pair
        call .times_ten
        ld c,a
        ld a,(ix+4)
        rrca
        rrca
        rrca
        rrca
        and 0Fh
        ld e,a
        ld d,0
        ld a,c
        add hl,de
        adc a,d
        ld e,1
        ld b,(ix+0)
        ld c,24
        call estimate_settle
        pop hl
        jp estimate_multiply

.next_pair:
        call .times_ten
        call .times_ten
        ld e,b
; A BCD byte is worth six less than it reads for each of its tens.
.add_pair:
        ld c,a
        ld a,e
        and 0F0h
        rrca
        rrca
        ld d,a
        rrca
        add a,d
        sub e
        neg
        ld e,a
        ld d,0
        ld a,c
        add hl,de
        adc a,d
        ret
.times_ten:
        ld c,a
        ld d,h
        ld e,l
    rept 2
        add hl,hl
        rla
    endm
        add hl,de
        adc a,c
        add hl,hl
        rla
        ret

routine estimate_fetch
        ld bc,(estimate+estimate_exponent)
        ld de,(estimate+estimate_error)
        ld hl,(estimate+estimate_size)
        ld a,(estimate+estimate_size+2)
        ret

; Makes the registers the accumulator. The error is not 0.
routine estimate_settle
.wide:  bit 7,d
        jr nz,.down
        bit 6,d
        jr z,.fits
.down:  or a
; The same with cf as a further bit of the size.
.halve: rra
        rr h
        rr l
        srl d
        rr e
        inc de
        inc c
        jr .wide
.fits:  or a
        jp m,.placed
.up:    bit 5,d
        jr nz,.placed
        sla e
        rl d
        dec c
        add hl,hl
        adc a,a
        jp p,.up
.placed:
        ex af,af'
        ld a,c
        add a,estimate_most_exponent
        cp 2*estimate_most_exponent+1
        jr nc,.extreme
        ex af,af'
estimate_store:
        ld (estimate+estimate_exponent),bc
        ld (estimate+estimate_error),de
        ld (estimate+estimate_size),hl
        ld (estimate+estimate_size+2),a
        ret
.extreme:
        bit 7,c
        jr z,estimate_lose
estimate_nought:
        xor a
        ld h,a
        ld l,a
        ld de,1
        ld c,-24
        jr estimate_store
estimate_lose:
        ld a,1
        ld (estimate+estimate_lost),a
        ret

; Moves a:hl and de down by b bits.
routine estimate_shift
        ld c,a
; The same with c for a.
.from_c:
        ld a,b
.byte:  sub 8
        jr c,.bits
        ld l,h
        ld h,c
        ld c,0
        ld e,d
        ld d,c
        jr .byte
.bits:  and 7
        ld b,a
        ld a,c
        ret z
.bit:   srl a
        rr h
        rr l
        srl d
        rr e
        djnz .bit
        ret
