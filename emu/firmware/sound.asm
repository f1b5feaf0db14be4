; The PSG.

initio:
        ld a,15
        ld e,8Fh
        call wrtpsg
gicini:
        push de
        push af
        xor a
        ld (MUSICF),a
        ld e,a
.clear: cp 7
        call nz,wrtpsg
        inc a
        cp 14
        jr nz,.clear
        ld a,7
        ld e,0B8h
        call wrtpsg
        pop af
        pop de
        ret

; Writes e to register a.
wrtpsg:
        di
        out (psg_select),a
        push af
        ld a,e
        out (psg_write),a
        ei
        pop af
        ret

rdpsg:
        out (psg_select),a
        in a,(psg_read)
        ret

beep:
        call gicini
        xor a
        ld e,85
        call wrtpsg
        ld a,8
        ld e,7
        call wrtpsg
        ld bc,5000
.sounding:
        dec bc
        ld a,b
        or c
        jr nz,.sounding
        jr gicini
