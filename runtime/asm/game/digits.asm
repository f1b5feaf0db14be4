; Numbers in decimal, for a game's text.

variable digits 10

; Writes the ten digits of the 32 bits in de and hl, from the highest down, and counts the zeros
; that come before the number.
routine digits_of in(de, hl) out(a) clobbers(f, bc, de, hl) novideo
        ld a,d
        or e
        jr nz,.long
    rept 5, n
        ld (digits+n),a
    endm
        ld de,digits+5
        ld bc,-10000
        call .digit
        call .last
        ld hl,digits+5
        ld b,4
.count: xor a
.zero:  or (hl)
        jr nz,.first
        inc hl
        djnz .zero
.first: ld a,9
        sub b
        ret
.last:  ld bc,-1000
        call .digit
        ld bc,-100
        call .digit
        ld a,l
        ld l,-1
.ten:   inc l
        sub 10
        jr nc,.ten
        add a,10
        ld h,a
        ld (digits+8),hl
        ret
.digit: ld a,-1
.take:  inc a
        add hl,bc
        jr c,.take
        sbc hl,bc
        ld (de),a
        inc de
        ret
.long:  ld ix,digits
        ld iy,.powers
.power: ld a,-1
.less:  inc a
        call .add
        jr c,.less
        ld c,(iy+0)
        ld b,(iy+1)
        sbc hl,bc
        ex de,hl
        ld c,(iy+2)
        ld b,(iy+3)
        sbc hl,bc
        ex de,hl
        ld (ix+0),a
        inc ix
        ld bc,4
        add iy,bc
        ld a,ixl
        cp low (digits+6)
        jr nz,.power
        ld de,digits+6
        call .last
        ld hl,digits
        ld b,9
        jr .count
.add:   ld c,(iy+0)
        ld b,(iy+1)
        add hl,bc
        ex de,hl
        ld c,(iy+2)
        ld b,(iy+3)
        adc hl,bc
        ex de,hl
        ret
.powers:
        dw -1000000000 & 0FFFFh, -1000000000 >> 16 & 0FFFFh
        dw -100000000 & 0FFFFh, -100000000 >> 16 & 0FFFFh
        dw -10000000 & 0FFFFh, -10000000 >> 16 & 0FFFFh
        dw -1000000 & 0FFFFh, -1000000 >> 16 & 0FFFFh
        dw -100000 & 0FFFFh, -100000 >> 16 & 0FFFFh
        dw -10000 & 0FFFFh, 0FFFFh
