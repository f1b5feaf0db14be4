; From the BIOS's call to `main`, and the frame interrupt.

bios_enable_slot equ 0024h
bios_region equ 002Bh
bios_expanded_slots equ 0FCC1h
primary_slots equ 0A8h

data cartridge_header at 4000h
        db "AB"
        dw cartridge_start
        ds 12

routine cartridge_start noreturn
        di
        ld sp,stack_top
    if rom_in_page_2
        ; The BIOS gave us page 1 only: put the same slot in page 2.
        in a,(primary_slots)
        rrca
        rrca
        and 3
        ld c,a
        add a,low bios_expanded_slots
        ld l,a
        ld h,high bios_expanded_slots
        ld a,(hl)
        and 80h
        or c
        ld c,a
        inc l
        inc l
        inc l
        inc l
        ld a,(hl)               ; the copy of that slot's subslot register
        and 0Ch
        or c
        ld h,80h
        call bios_enable_slot
    endif
    if mapper_at_6000h
        ld a,1
        ld (mapper_at_6000h),a
    endif
    if window_size = 2000h
        inc a
        ld (mapper_at_8000h),a
    endif
        ld hl,variables_start
        ld de,variables_start+1
        ld bc,variables_end-variables_start-1
        ld (hl),0
        ldir
        ; The bus may hold any byte during an interrupt, so every vector is the same.
        ld hl,interrupt_vectors
        ld de,interrupt_vectors+1
        inc b
        ld (hl),high interrupt_handler
        ldir
        ld a,high interrupt_vectors
        ld i,a
        im 2
        hooks first_values
        hooks boot
        ei
        call main
.idle:  halt
        jr .idle

variable interrupt_vectors 257 align 256

; Both bytes of its address are the same, so the vectors lead straight here.
; 70 cycles with the Z80's acceptance, before any hook.
routine interrupt_handler clobbers() at 4040h
        push af
        in a,(vdp_control)
        hooks frame
        pop af
        ei
        ret

; 1 on a machine that shows 50 frames a second, 0 on one that shows 60.
variable is_50_hz 1

hook boot when is_50_hz order 0
        ld a,(bios_region)
        rlca
        and 1
        ld (is_50_hz),a
