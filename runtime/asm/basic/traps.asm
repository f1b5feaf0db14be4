; ON KEY, STOP, SPRITE, STRIG and INTERVAL. The interrupt notes each event and raises
; `trap_pending`, which compiled code tests between statements.
;
; A trap has three bytes in `trap_table`: its state, the compiler's number for its handler, and
; one unused.

trap_count equ 18
stop_trap equ 10
sprite_trap equ 11
first_trigger_trap equ 12
interval_trap equ 17

trap_is_on equ 1
trap_is_held equ 2
trap_has_event equ 4

routine trap_state in(a) out(hl) clobbers(af) novideo
        ld l,a
        add a,a
        add a,l
        add a,low trap_table
        ld l,a
        ld h,high trap_table
        ret

routine traps_reset clobbers(af, b, hl) novideo
        ld hl,trap_table
        ld b,3 * trap_count
        xor a
        jp fill_bytes

hook boot when trap_state
        call traps_reset
        ld h,a
        ld l,a
        ld (interval_period),hl
        ld (interval_left),hl

hook basic_reset when trap_state
        call traps_reset

; ON ... GOSUB: trap a goes to handler e, or nowhere if that is 0.
routine trap_handler in(a, e) clobbers(af, hl) novideo
        call trap_state
        inc l
        ld (hl),e
        ld a,1
        ld (trap_pending),a
        ret

; ON INTERVAL=hl
routine trap_interval in(hl) clobbers(af) novideo
        ld a,h
        or l
        jp z,illegal_function_call
        di
        ld (interval_period),hl
        ld (interval_left),hl
        ei
        ret

; The RETURN from the handler of trap a.
routine trap_return in(a) clobbers(af, hl) novideo
        call trap_state
        bit 0,(hl)
        ret z
        jr .release
entry trap_on in(a) clobbers(af, hl) novideo
        call trap_state
        set 0,(hl)
.release:
        res 1,(hl)
        ld a,(hl)
        and trap_has_event
        ret z
        ld (trap_pending),a
        ret

routine trap_off in(a) clobbers(af, hl) novideo
        call trap_state
        ld (hl),0
        ret

; An event that comes now is kept until the trap is on again.
routine trap_stop in(a) clobbers(af, hl) novideo
        call trap_state
        set 1,(hl)
        ret

; Takes the first event that is due, holding its trap. Gives the handler in a, or 0, and the
; trap in e.
routine trap_take out(a, e) clobbers(f, hl) novideo
        xor a
        ld (trap_pending),a
        ld e,a
        ld hl,trap_table
.next:  ld a,(hl)
        inc l
        cp trap_is_on + trap_has_event
        jr nz,.skip
        ld a,(hl)
        or a
        jr nz,.take
.skip:  inc l
        inc l
        inc e
        ld a,e
        sub trap_count
        jr nz,.next
        ret
.take:  dec l
        ld (hl),trap_is_on + trap_is_held
        ld (trap_pending),a             ; another may be due
        ret

; Notes an event of trap a. Sets zf if that trap is off.
routine trap_event in(a) out(zf) clobbers(af, hl) novideo
        call trap_state
        bit 0,(hl)
        ret z
        set 2,(hl)
        bit 1,(hl)
        ret nz
        or 1
        ld (trap_pending),a
        ret

hook frame when trap_on order 5
        push hl
        push bc
        call traps_watch
        pop bc
        pop hl

; Looks for the events of one frame.
routine traps_watch clobbers(af, bc, hl) novideo
        ld a,(saved_status)
        and 20h
        ld a,sprite_trap
        call nz,trap_event
        ld hl,(interval_left)
        dec hl
        ld a,h
        or l
        jr nz,.counted
        ld a,interval_trap
        call trap_event
        ld hl,(interval_period)
.counted:
        ld (interval_left),hl
        call key_waiting                ; links the keyboard, which reports its own events
        call triggers_read
        ld hl,triggers_before
        ld c,(hl)
        cpl
        ld (hl),a
        cpl
        and c
        ret z
        ld c,a
        ld b,first_trigger_trap
.trigger:
        srl c
        ld a,b
        call c,trap_event
        inc b
        inc c
        dec c
        jr nz,.trigger
        ret

; A bit for each trigger that is down, as STRIG numbers them. It leaves interrupts off.
routine triggers_read out(a) clobbers(f, bc, l) novideo
        ld a,1
        call joystick_read
        ld b,a
        xor a
        call joystick_read
        di
        add a,a
        add a,a
        sla b
        sla b
        ld l,0
        rept 2
        sla b
        rl l
        add a,a
        rl l
        endm
        ld a,(keys_now + cursor_key_row)
        cpl
        rra
        ld a,l
        rla
        ret

hook function_key when trap_on
        ld c,a
        call trap_event
        ret nz
        ld a,c

hook control_stop when trap_on
        ld a,stop_trap
        call trap_event
