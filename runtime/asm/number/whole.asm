; Whole parts, words and single precision.

; CINT: hl = the number without its fraction.
routine number_to_integer in(hl) out(hl) novideo
        ld a,(hl)
        or a
        jr nz,.decimal
        inc hl
        ld a,(hl)
        inc hl
        ld h,(hl)
        ld l,a
        ret
.decimal:
        ex de,hl
        call decimal_word
        ret nc
        jp number_overflow

; hl = -32768 to 65535 as a word. The interpreter truncates after taking 65536 from the large ones.
routine number_to_address in(hl) out(hl) novideo
        ld a,(hl)
        cp number_bias+5
        jp nz,number_to_integer
        ex de,hl
        call decimal_size
        jp c,number_overflow
        bit 7,h
        ret z
        call decimal_has_fraction
        ret z
        inc hl
        ret

; CINT(INT(hl)).
routine number_floor_integer in(hl) out(hl) novideo
        call number_int
        jp number_to_integer

; hl = the number's value, or cf if that is not a signed word. Keeps the accumulator.
routine number_as_small in(hl) out(hl, cf) novideo
        ld a,(hl)
        or a
        jp z,number_to_integer
        ex de,hl
        call decimal_has_fraction
        jp z,decimal_word
        scf
        ret

; The number hl, in the small form if it has one.
routine number_shrink
        push hl
        call number_as_small
        pop de
        jp nc,number_from_integer
        ex de,hl
        ret

routine number_int in(hl) out(hl) novideo
        bit 7,(hl)
        jp z,number_fix
        ex de,hl
        call decimal_has_fraction
        ex de,hl
        jp z,number_fix
        call number_fix
        ld de,number_minus_one
        jp number_add

routine number_fix in(hl) out(hl) novideo
        ld a,(hl)
        or a
        ret z
        ex de,hl
        call decimal_word
        jp nc,number_from_integer
        ex de,hl
        call number_load
        call decimal_point
        jr nc,.done
        cpl
        and (hl)
.clear: ld (hl),a
        inc l
        xor a
        djnz .clear
.done:  ld hl,number_result
        ret

; CSNG.
routine number_single in(hl) out(hl) clobbers(af, bc, de) novideo
        ld a,(hl)
        or a
        ret z
        call number_load
        ; The digits to be dropped become all nines, which round up, or all zeros.
        ld l,low (number_result+4)
        ld a,4Fh
        cp (hl)
        sbc a,a
        and 99h
        ld b,5
.fill:  ld (hl),a
        inc l
        djnz .fill
        jp decimal_round

; Finds where the fraction of the decimal hl begins: hl = its first byte, a = the mask of its digits
; there, b = its bytes. cf is clear if all 14 digits are whole.
routine decimal_point
        ld a,(hl)
        and 7Fh
        sub number_bias
        jr nc,.digits
        xor a
.digits:
        cp 14
        ret nc
        ld b,0
        srl a
        ld c,a
        sbc a,a
        and 0F0h
        cpl
        inc hl
        add hl,bc
        ld b,a
        ld a,7
        sub c
        ld c,b
        ld b,a
        ld a,c
        scf
        ret

; zf if the decimal de is whole. Keeps de and hl.
routine decimal_has_fraction
        push hl
        ld h,d
        ld l,e
        call decimal_point
        jr c,.test
        xor a
        jr .done
.test:  and (hl)
.byte:  jr nz,.done
        dec b
        jr z,.done
        inc hl
        or (hl)
        jr .byte
.done:  pop hl
        ret

; hl = the whole part of the decimal de, or cf if that is not a signed word. Keeps de.
routine decimal_word
        call decimal_size
        ret c
        ld a,(de)
        rla
        jr c,.negative
        ld a,h
        rla
        ret
.negative:
        call word_negate
        ret nc
        rla
        ccf
        ret

; hl = the size of the whole part of the decimal de, or cf if that is over 65535. Keeps de.
routine decimal_size
        ld hl,0
        ld a,(de)
        and 7Fh
        sub number_bias+1
        ccf
        ret nc
        ld b,a
        cp 5
        ccf
        ret c
        push de
        inc de
        ld a,(de)
        ld c,a
        rrca
        rrca
        rrca
        rrca
        and 0Fh
        ld l,a
        dec b
        jp m,.done
        ; A BCD byte is worth six less than it reads for each of its tens.
        add a,a
        add a,l
        add a,a
        cpl
        scf
        adc a,c
        ld l,a
        ld a,b
        or a
        jr z,.done
        ld ixl,a
.pair:  inc de
        ld a,(de)
        rrca
        rrca
        rrca
        rrca
        call .digit
        jr z,.done
        ld a,(de)
        call .digit
        jr nz,.pair
.done:  pop de
        ret
.digit: ld b,h
        ld c,l
        add hl,hl
        add hl,hl
        add hl,bc
        and 0Fh
        ld c,a
        ld b,0
        add hl,hl
        jr c,.counted
        add hl,bc
.counted:
        dec ixl
        ret
