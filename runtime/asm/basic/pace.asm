; The clock of the time that the interpreter would have taken. Its unit is 1/256 of a 60 Hz
; frame, which is 233 cycles. Statements add to a debt, and each interrupt pays off a frame of it.

; What the interpreter takes for the parts of a statement that grow with its size.
cost_of_a_character equ 7
cost_of_clearing_text equ 250
cost_of_scrolling equ 560
cost_of_clearing_graphics equ 3650
cost_of_a_line_pixel equ 7
cost_of_a_circle_step equ 112
cost_of_a_filled_row equ 9
cost_of_a_painted_pixel equ 5
cost_of_a_drawn_character equ 200
cost_of_a_draw_command equ 14

        if basic_speed
longest_unfelt_debt equ 30 * 256

; Signed: a frame of credit may be kept, so that the compiled code's own time is not lost.
variable pace_debt 2
; How much of this frame is known to have gone by.
variable pace_spent 2
variable pace_frame 2

hook boot when pace_debt
        ld hl,256 * basic_speed
        ld a,(is_50_hz)
        rrca
        jr nc,.measured
        ld hl,306 * basic_speed
.measured:
        ld (pace_frame),hl

hook frame when pace_debt order 12
        push hl
        push de
        ld de,(pace_frame)
        ld hl,(pace_debt)
        bit 7,h
        jr z,.pay
        ld hl,0
.pay:   or a
        sbc hl,de
        ld (pace_debt),hl
        ld hl,0
        ld (pace_spent),hl
        pop de
        pop hl

; Charges a times e.
routine pace_charge_each in(a, e) clobbers(af) novideo
        push hl
        push de
        ld hl,0
        ld d,h
.bit:   srl a
        jr nc,.double
        add hl,de
.double:
        sla e
        rl d
        or a
        jr nz,.bit
        pop de
        call pace_charge
        pop hl
        ret

; Adds hl to the debt, up to half a second in all.
routine pace_charge in(hl) clobbers(af, hl) novideo
        push de
        di
        ld de,(pace_debt)
        add hl,de
        ld a,h
        sub high longest_unfelt_debt
        cp 80h - high longest_unfelt_debt
        jr nc,.store
        ld hl,longest_unfelt_debt
.store: ld (pace_debt),hl
        ei
        pop de
        ret

; Adds hl to the debt and waits until it is paid. Within a frame it counts its own turns, of one
; unit each, so that sounds and moves are spread evenly.
routine pace_wait in(hl) clobbers(af, de, hl) novideo
        di
        ld de,(pace_debt)
        add hl,de
        ld (pace_debt),hl
.turn:  di
        ld de,(pace_debt)
        ld hl,(pace_spent)
        or a
        sbc hl,de
        jp p,.paid
        add hl,de
        ld de,basic_speed
        add hl,de
        ld de,(pace_frame)
        sbc hl,de
        add hl,de
        jr nc,.frame_is_over
        ld (pace_spent),hl
.frame_is_over:
        ei
        nop
        jr .turn
.paid:  ei
        ret
        endif
