; CIRCLE. It walks one eighth of a circle of twice the size, and mirrors every second step.

axis_x equ 1
axis_y equ 2

; The step in hand, as the greater and lesser distances from the centre.
variable circle_far 2
variable circle_near 2
; The four x and four y of its points: plus and minus the greater, then the lesser.
variable circle_xs 16
circle_ys equ circle_xs + 8

; CIRCLE (hl,de),bc,a
routine basic_circle in(hl, de, bc, a) clobbers(af, bc, de, hl)
        push bc
        call graphics_begin_at
        pop hl
        bit 7,h
        jr nz,circle_forget
        hooks circle_begins
        add hl,hl
        ex de,hl
        ld bc,0
        ld h,b
        ld l,c

; de and bc are the doubled distances, and hl how far the walk is outside the circle.
.step:  push hl
        push de
        push bc
        ld h,b
        ld l,c
        srl h
        rr l
        ld (circle_near),hl
        inc de
        srl d
        rr e
        ld (circle_far),de
        or a
        sbc hl,de
        push af
        call circle_points
        pop af
        pop bc
        pop de
        pop hl
        jr nc,circle_forget
        call .half_step
        call .half_step
        jr .step

.half_step:
        add hl,bc
        scf
        adc hl,bc
        inc bc
        ret m
        dec de
        scf
        sbc hl,de
        or a
        sbc hl,de
        ret

; The angles and the aspect last for one circle.
entry circle_forget clobbers(af) novideo
        xor a
        hooks circle_forget
        ret

hook basic_error when basic_circle
        call circle_forget

; Draws the eight points of a step, in the interpreter's order. Each goes with its eighth of the
; circle, counted anticlockwise.
routine circle_points clobbers(af, bc, de, hl)
        if basic_speed
        ld hl,cost_of_a_circle_step
        call pace_charge
        endif
        ld hl,circle_xs
        ld bc,(graphics_x)
        ld a,axis_x
        call .axis
        ld bc,(graphics_y)
        ld a,axis_y
        call .axis
        ld hl,(circle_xs)
        ld de,(circle_ys + 6)
        xor a
        call circle_point
        ld hl,(circle_xs + 6)
        ld de,(circle_ys + 2)
        ld a,2
        call circle_point
        ld hl,(circle_xs + 2)
        ld de,(circle_ys + 4)
        ld a,4
        call circle_point
        ld hl,(circle_xs + 4)
        ld de,(circle_ys)
        ld a,6
        call circle_point
        ld hl,(circle_xs + 4)
        ld de,(circle_ys + 2)
        ld a,1
        call circle_point
        ld hl,(circle_xs + 2)
        ld de,(circle_ys + 6)
        ld a,3
        call circle_point
        ld hl,(circle_xs + 6)
        ld de,(circle_ys)
        ld a,5
        call circle_point
        ld hl,(circle_xs)
        ld de,(circle_ys + 4)
        ld a,7
        jp circle_point

; Stores the four coordinates about centre bc on axis a.
.axis:  ld de,(circle_far)
        call .pair
        ld de,(circle_near)
.pair:  hooks circle_squeeze
        ex af,af'
        ld a,c
        add a,e
        ld (hl),a
        inc hl
        ld a,b
        adc a,d
        ld (hl),a
        inc hl
        ld a,c
        sub e
        ld (hl),a
        inc hl
        ld a,b
        sbc a,d
        ld (hl),a
        inc hl
        ex af,af'
        ret

routine circle_point in(hl, de, a) clobbers(af, bc, de, hl)
        hooks circle_point
        jp graphics_plot
