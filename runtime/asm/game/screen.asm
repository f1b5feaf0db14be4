; A game's name table. Rows are put together in RAM during a tick, and sent between two frames.

game_names equ 1800h

variable screen_names 768 align 32
; What lies over the map; 0 where nothing does.
variable screen_text 768 align 32
; 1 for each row that is waiting to be sent, and the numbers of those rows.
variable screen_changed 24 within_page
variable screen_queue 24
; For each position of a map that scrolls by pixels, a page with the pattern for each of its
; numbers; and the page that is in use.
variable screen_slides 256*(slide_positions+1) align 256
variable screen_slide 1

; Gives the start of row a in the 768 bytes at de.
routine row_address in(a, de) out(de) clobbers(af) novideo
        push hl
        add a,a
        add a,a
        add a,a
        ld l,a
        ld h,0
        add hl,hl
        add hl,hl
        add hl,de
        ex de,hl
        pop hl
        ret

routine row_clear in(a) clobbers(af, bc, de, hl) novideo
        ld de,screen_names
        call row_address
        ld h,d
        ld l,e
        ld (hl),0
        inc e
        jr .rest
; Fills row a from hl.
entry row_fill in(a, hl) clobbers(af, bc, de, hl) novideo
        ld de,screen_names
        call row_address
        ldi
.rest:
    rept 31
        ldi
    endm
        ret

; Replaces the b numbers at hl by their patterns.
routine row_slide in(hl, b) clobbers(af, b, de, hl) novideo
        ld a,(screen_slide)
        ld d,a
.cell:  ld e,(hl)
        ld a,(de)
        ld (hl),a
        inc l
        djnz .cell
        ret

; Lays the text over row a, and gives 0 if that row has none.
routine row_letter in(a) out(c) clobbers(af, b, de, hl) novideo
        ld b,a
        ld de,screen_names
        call row_address
        ex de,hl
        ld a,b
        ld de,screen_text
        call row_address
        ld bc,8 << 8
.four:
    rept 4
        ld a,(de)
        or a
        jr z,.clear
        ld (hl),a
        ld c,a
.clear: inc e
        inc l
    endm
        djnz .four
        ret

; Sends the row at hl to port c, and counts ixl down. While that lasts it goes at 18 cycles a byte,
; which is safe only between two frames.
routine row_send in(hl, c) out(hl) clobbers(f, b)
        dec ixl
        jp m,.slowly
    rept 32
        outi
    endm
        ret
.slowly:
        ld b,32
.byte:  outi
        jp nz,.byte
        ret

; Sends those of the first b rows of the queue that are still marked, from the 768 bytes at hl. The
; first c of them go at full speed, and take 840 cycles each of the time between two frames.
routine rows_send in(b, c, hl) clobbers(af, bc, de, hl)
        ld ixl,c
        ld ixh,b
        ex de,hl
        exx
        ld de,screen_queue
        ld h,high screen_changed
.row:   ld a,(de)
        inc de
        add a,low screen_changed
        ld l,a
        srl (hl)
        jr nc,.next
        exx
        sub low screen_changed
        rrca
        rrca
        rrca
        ld h,a
        and 0E0h
        di
        out (vdp_control),a
        ld l,a
        xor h
        ld h,a
        add a,high game_names + 40h
        ei
        out (vdp_control),a
        add hl,de
        ld c,vdp_data
        call row_send
        exx
.next:  dec ixh
        jp nz,.row
        ret

; Sends a rows of a map straight to the current address, from hl on and skipping de cells after
; each. 604 cycles a row, which all 24 have time for between two frames.
routine view_send in(a, hl, de) clobbers(af, bc, hl)
        ld c,vdp_data
.row:
    rept 32
        outi
    endm
        add hl,de
        dec a
        jp nz,.row
        ret

; The same from row c of the screen on, but a row that is marked comes from `screen_names` instead.
routine view_merge in(a, c, hl, de) clobbers(af, bc, de, hl)
        ld ixh,a
        ld ixl,20               ; so many rows of 710 cycles fit between two frames
        ld a,c
        ld c,vdp_data
        exx
        add a,low screen_changed
        ld l,a
        ld h,high screen_changed
        exx
.row:   exx
        srl (hl)
        ld a,l
        inc hl
        exx
        jr c,.marked
        call row_send
.next:  add hl,de
        dec ixh
        jp nz,.row
        ret
.marked:
        push de
        ld de,32
        add hl,de
        push hl
        sub low screen_changed
        ld de,screen_names
        call row_address
        ex de,hl
        dec ixl                 ; it takes longer, so it counts twice
        call row_send
        pop hl
        pop de
        jr .next

; Like `view_send`, for a map that scrolls by pixels. Safe at any time, and quicker than the beam.
routine view_send_slid in(a, hl, de) clobbers(af, bc, de, hl)
        ld b,d
        ld c,e
        ld ixl,a
        ld a,(screen_slide)
        ld d,a
.row:
    rept 32
        ld e,(hl)
        ld a,(de)
        out (vdp_data),a
        inc hl
    endm
        add hl,bc
        dec ixl
        jp nz,.row
        ret

; Looks for colour a in b lines of a cell, from the one whose pattern is at hl in VRAM, among the
; pixels that are set in c. Gives 0 if it is not there.
routine cell_has_colour in(hl, a, b, c) out(a) clobbers(f, b, de, hl)
        ld d,a
        add a,a
        add a,a
        add a,a
        add a,a
        or d
        ld d,a
.seek:  set 5,h                 ; from the pattern to its colours
        call vram_seek_read
        res 5,h
.line:  in a,(vdp_data)
        xor d
        ld e,a
        cp 10h
        jr c,.some
        and 0Fh
        jr z,.some
        inc l
        djnz .line
        xor a
        ret
.some:  call vram_seek_read
        in a,(vdp_data)
        ld ixl,a
        ld a,e
        or a
        ld a,c
        ret z                   ; both of the line's colours are the one
        ld a,e
        cp 10h
        ld a,ixl
        jr c,.test
        cpl
.test:  and c
        ret nz
        inc l
        djnz .seek
        ret

; The status that the video chip gave at the last interrupt.
variable vdp_status 1

hook frame when vdp_status order 0
        ld (vdp_status),a

; Sends the b cells that change when the camera moves right to a column whose low byte is e. Each
; entry at hl is a cell's address in RAM, and its address in VRAM with the camera at 0.
; 116 cycles a cell.
routine edges_send_right in(hl, b, e) clobbers(af, bc, de, hl)
        ld ixl,e
        ld c,vdp_control
        di
.edge:  ld e,(hl)
        inc hl
        ld d,(hl)
        inc hl
        ld a,(hl)
        inc hl
        sub ixl
        out (vdp_control),a
        outi
        ld a,(de)
        out (vdp_data),a
        jp nz,.edge
        ei
        ret

; The same when it moves left from that column, and the cells before those change.
routine edges_send_left in(hl, b, e) clobbers(af, bc, de, hl)
        ld ixl,e
        ld c,vdp_control
        di
.edge:  ld e,(hl)
        inc hl
        ld d,(hl)
        inc hl
        dec de
        ld a,(hl)
        inc hl
        sub ixl
        out (vdp_control),a
        outi
        ld a,(de)
        out (vdp_data),a
        jp nz,.edge
        ei
        ret

; Finds the pair of a smooth map whose left part is a and whose right part is b, or else the last
; with that left part. The c left parts are at hl, and each right part is de bytes further on.
routine pair_find in(hl, de, a, b, c) out(a) clobbers(f, bc, hl) novideo
        ld ixl,b
        ld ixh,c
        ld iyl,c
        dec iyl
        ld b,0
.left:  cpir
        jr nz,.done
        ld iyl,c
        ex af,af'
        push hl
        add hl,de
        dec hl
        ld a,(hl)
        pop hl
        cp ixl
        jr z,.done
        ex af,af'
        jp pe,.left
.done:  ld a,ixh
        sub iyl
        dec a
        ret
