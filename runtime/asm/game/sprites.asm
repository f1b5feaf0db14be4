; Sends the b layers at hl of a sprite whose corner is at d, e and which is wholly on the screen.
; A layer is its distances down (less 1) and across, a pattern and a colour. 129 cycles each.
routine layers_send in(hl, b, d, e) clobbers(af, bc, hl)
        ld c,vdp_data
.layer: ld a,(hl)
        add a,e
        out (vdp_data),a
        inc hl
        ld a,(hl)
        add a,d
        out (vdp_data),a
        inc hl
        ld a,(hl)
        inc hl
        out (vdp_data),a
        jp .colour              ; the video chip needs this time
.colour:
        outi
        jp nz,.layer
        ret
