; Sixty ticks a second, whatever the frame rate.

; Fifths of a tick that are due. Only a 50 Hz machine counts them.
variable tick_credit 1

hook frame when tick_credit
        ld a,(tick_credit)
        cp 10                   ; a game that cannot keep up still gets drawn
        jr nc,.enough
        add a,6
        ld (tick_credit),a
.enough:

variable tick_is_loading 1

; Whether the next tick is already due, so that this one must go undrawn.
routine tick_is_due out(cf) clobbers(af, hl) novideo
        ld a,(is_50_hz)
        or a
        ret z
        ld hl,tick_is_loading
        srl (hl)
        ld hl,tick_credit
        jr c,.settle
        ld a,(hl)
        sub 5
        jr nc,.paid
.settle:
        xor a
.paid:  ld (hl),a
        cp 5
        ccf
        ret
