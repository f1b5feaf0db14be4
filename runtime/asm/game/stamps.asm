; Actors that are drawn with cells.

; Copies b patterns' numbers from hl to de, but not those that are 0.
routine row_stamp in(hl, de, b) clobbers(af, b, de, hl) novideo
.cell:  ld a,(hl)
        or a
        jr z,.clear
        ld (de),a
.clear: inc hl
        inc e
        djnz .cell
        ret

; Writes b numbers at hl, counting up from a.
routine row_number in(hl, a, b) clobbers(af, b, hl) novideo
.cell:  ld (hl),a
        inc a
        inc l
        djnz .cell
        ret

; Clears the 2x2 pixels at de, b in the patterns at hl, which are c cells to a row.
routine punch_hole in(hl, de, b, c) clobbers(af, bc, de, hl) novideo
        ld a,e
        and 7
        ld ixl,a
        xor e
        ld e,a
        add hl,de               ; a cell has as many bytes as it has pixels across
        ld e,c
        ld d,0
        ex de,hl
        add hl,hl
        add hl,hl
        add hl,hl
        ex de,hl                ; from one row of cells to the next
        ld a,b
.row:   sub 8
        jr c,.line
        add hl,de
        jr .row
.line:  add a,8
        push af
        add a,l
        ld l,a
        adc a,h
        sub l
        ld h,a
        ld bc,3FFFh
        ld a,ixl
.shift: dec a
        jp m,.punch
        scf
        rr b
        rr c
        jr .shift
.punch: call .pair
        pop af
        inc hl
        cp 7
        jr nz,.pair
        add hl,de
        ld de,-8
        add hl,de
.pair:  ld a,(hl)
        and b
        ld (hl),a
        ld a,c
        inc a
        ret z
        push hl
        pop ix
        res 7,(ix+8)
        ret
