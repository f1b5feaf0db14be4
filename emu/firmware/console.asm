; Text in SCREEN 0 and 1, with the control codes that move the cursor or clear the screen.

erafnk:
        xor a
        ld (CNSDFG),a
        ret

; Moves the cursor to column h, row l, both counted from 1.
posit:
        ld (CSRY),hl
        ret

chput:
        push hl
        push de
        push bc
        push af
        ld c,a
        ld a,(SCRMOD)
        cp 2
        call c,print
        pop af
        pop bc
        pop de
        pop hl
        ret

print:
        ld hl,GRPHED
        ld a,(hl)
        ld (hl),0
        or a
        ld a,c
        jr z,.plain
        sub 40h
        jr put_glyph
.plain: cp " "
        jr nc,put_glyph
        dec a
        jr nz,control
        inc (hl)
        ret

put_glyph:
        push af
        ld hl,(CSRY)
        call cell_address
        pop af
        call wrtvrm
cursor_right:
        ld hl,CSRX
        ld a,(LINLEN)
        inc (hl)
        cp (hl)
        ret nc
        ld (hl),1
line_feed:
        ld hl,CSRY
        ld a,(hl)
        cp 24
        jr nc,scroll
        inc (hl)
        ret

control:
        ld a,c
        ld hl,CSRX
        cp 7
        jp z,beep
        cp 9
        jr z,.tab
        cp 10
        jr z,line_feed
        cp 12
        jp z,clear_screen
        cp 13
        jr z,.first
        cp 28
        jr z,cursor_right
        cp 8
        jr z,.back
        cp 29
        jr z,.back
        dec hl
        cp 30
        jr z,.back
        cp 31
        jr z,line_feed
        cp 11
        ret nz
        ld (hl),1
        inc hl
.first: ld (hl),1
        ret
.back:  dec (hl)
        ret nz
        jr .first
.tab:   ld a," "
        call put_glyph
        ld a,(CSRX)
        and 7
        dec a
        jr nz,.tab
        ret

scroll:
        ld hl,0102h
.row:   push hl
        call .span
        ld de,LINWRK
        call ldirmv
        pop hl
        push hl
        dec l
        call .span
        ex de,hl
        ld hl,LINWRK
        call ldirvm
        pop hl
        inc l
        ld a,l
        cp 25
        jr nz,.row
        dec l
        call .span
        ld a," "
        jp filvrm
.span:  call cell_address
        ld a,(LINLEN)
        ld c,a
        ld b,0
        ret

; Returns in hl the VRAM address of column h, row l. A line is centred on the screen.
cell_address:
        ld de,40
        ld a,(SCRMOD)
        or a
        jr z,.width_known
        ld e,32
.width_known:
        ld b,l
        ld a,(LINLEN)
        cpl
        add a,e
        add a,2
        srl a
        add a,h
        dec a
        ld c,a
        ld hl,(NAMBAS)
        jr .count
.down:  add hl,de
.count: djnz .down
        add hl,bc
        ret
