; The interrupt, the keyboard and its buffer, and the joysticks.

keyint:
        push hl
        push de
        push bc
        push af
        exx
        ex af,af'
        push hl
        push de
        push bc
        push af
        push iy
        push ix
        call H_KEYI
        in a,(vdp_control)
        or a
        call m,frame
        pop ix
        pop iy
        pop af
        pop bc
        pop de
        pop hl
        ex af,af'
        exx
        pop af
        pop bc
        pop de
        pop hl
        ei
        ret

frame:
        push af
        call H_TIMI
        pop af
        ld (STATFL),a
        ld hl,(JIFFY)
        inc hl
        ld (JIFFY),hl
        ld hl,SCNCNT
        dec (hl)
        ret nz
        ld (hl),3
        ld hl,NEWKEY
        ld b,0
.scan:  ld a,b
        call read_row
        ld (hl),a
        inc hl
        inc b
        ld a,b
        cp 11
        jr nz,.scan
        ld hl,OLDKEY
        ld de,NEWKEY
        ld c,0
.row:   ld a,(de)
        ld b,(hl)
        ld (hl),a
        cpl
        and b
        push bc
.key:   srl a
        call c,pressed
        inc c
        or a
        jr nz,.key
        pop bc
        inc hl
        inc de
        ld a,c
        add a,8
        ld c,a
        cp 72
        jr nz,.row
        ret

; Buffers the character of key number c. Keeps every register.
pressed:
        push hl
        push de
        push af
        ld hl,.plain
        ld a,c
        cp 48
        jr nc,.look_up
        ld a,(NEWKEY + 6)
        rrca
        jr c,.look_up
        ld hl,.shifted
.look_up:
        ld e,c
        ld d,0
        add hl,de
        ld e,(hl)
        ld hl,(PUTPNT)
        ld (hl),e
        call next_in_buffer
        ld a,(GETPNT)
        cp l
        jr z,.done
        ld a,e
        or a
        jr z,.done
        ld (PUTPNT),hl
.done:  pop af
        pop de
        pop hl
        ret
.plain: db "0123456789-=", 5Ch, "[]", 3Bh, 27h, "`,./", 0, "abcdefghijklmnopqrstuvwxyz"
        ds 8
        db 0, 0, 27, 9, 0, 8, 24, 13
        db " ", 11, 18, 127, 29, 30, 31, 28
.shifted:
        db ")!@#$%^&*(_+|{}:", 22h, "~<>?", 0, "ABCDEFGHIJKLMNOPQRSTUVWXYZ"

next_in_buffer:
        inc hl
        ld a,l
        cp (KEYBUF + 40) & 255
        ret nz
        ld hl,KEYBUF
        ret

kilbuf:
        ld hl,(PUTPNT)
        ld (GETPNT),hl
        ret

; Sets the zero flag if the buffer is empty.
chsns:
        ei
        push hl
        ld hl,GETPNT
        ld a,(PUTPNT)
        sub (hl)
        pop hl
        ret

chget:
        call chsns
        jr nz,.ready
        halt
        jr chget
.ready: push hl
        ld hl,(GETPNT)
        ld a,(hl)
        push af
        call next_in_buffer
        ld (GETPNT),hl
        pop af
        pop hl
        ret

; No function key has a text.
inifnk:
        ld hl,FNKSTR
        ld bc,160
        xor a
        jp fill

snsmat:
        di
        call read_row
        ei
        ret

; Uses c.
read_row:
        ld c,a
        in a,(ppi_row)
        and 0F0h
        or c
        out (ppi_row),a
        in a,(ppi_keys)
        ret

; Sets the carry if CTRL and STOP are held.
breakx:
        push bc
        ld a,7
        call read_row
        and 10h
        ld b,a
        ld a,6
        call read_row
        and 2
        or b
        pop bc
        ret nz
        scf
        ret

; Returns the direction, 1 for up and on clockwise, of the cursor keys (a = 0) or joystick a.
gtstck:
        or a
        jr nz,.joystick
        ld a,8
        call snsmat
        rrca
        rrca
        rrca
        rrca
        ld hl,.keys
        jr .look_up
.joystick:
        dec a
        call read_joystick
        ld hl,.lines
.look_up:
        cpl
        and 15
        ld e,a
        ld d,0
        add hl,de
        ld a,(hl)
        ret
.keys:  db 0, 7, 1, 8, 5, 6, 0, 7, 3, 0, 2, 1, 4, 5, 3, 0
.lines: db 0, 1, 5, 0, 7, 8, 6, 7, 3, 2, 4, 3, 0, 1, 5, 0

; Returns FFh while the space bar (a = 0) or a joystick's button (1 to 4) is held.
gttrig:
        push bc
        or a
        jr nz,.button
        ld a,8
        call snsmat
        ld b,1
        jr .test
.button:
        dec a
        ld b,10h
        cp 2
        jr c,.read
        ld b,20h
.read:  call read_joystick
.test:  and b
        sub 1
        sbc a,a
        pop bc
        ret

; Reads the port that bit 0 of a picks.
read_joystick:
        rrca
        ld a,8Fh
        jr nc,.picked
        ld a,0CFh
.picked:
        push de
        ld e,a
        ld a,15
        call wrtpsg
        pop de
        ld a,14
        jp rdpsg

chgcap:
        cp 1
        ld a,6
        jr write_port_c_bit
chgsnd:
        add a,0FFh
        ld a,7
write_port_c_bit:
        rla
        out (ppi_control),a
        ret
