# Runs inside openMSX. Whenever the machine stops, it serves requests from standard input, one a
# line, until one of them lets it run on. Replies go to standard error, which openMSX leaves alone.

namespace eval msxc {

variable hertz 3579545
# Added to openMSX's clock, so that pictures end at multiples of a frame.
variable offset 0
variable timer {}
variable joysticks {0 0}
variable psg_register 14

proc send {kind text} {
    puts stderr "@msxc $kind$text"
    flush stderr
}

proc serve {} {
    variable running 0
    while {!$running} {
        if {[gets stdin request] < 0} {exit; return}
        if {[catch {namespace eval ::msxc $request} answer]} {
            send ! "a request failed: $answer"
        } elseif {!$running} {
            send = $answer
        }
    }
}

proc cycles {} {
    variable hertz
    variable offset
    expr {entier(round([machine_info time] * $hertz)) + $offset}
}

proc stopped {breakpoint} {
    variable timer
    catch {after cancel $timer}
    send = "[cycles] [binary encode base64 [debug read_block {PSG regs} 0 16]] $breakpoint"
    serve
}

proc run {cycle} {
    variable hertz
    variable running 1
    variable timer [after time [expr {double($cycle - [cycles]) / $hertz}] {msxc::stopped none}]
}

proc is_mapped {address signature} {
    set bytes [binary decode base64 $signature]
    expr {[debug read_block memory $address [string length $bytes]] eq $bytes}
}

proc break_at {address signature number} {
    debug set_bp $address "\[msxc::is_mapped $address {$signature}\]" "msxc::stopped $number"
}

proc boot {address signature} {
    variable running 1
    variable at_init [debug set_bp $address "\[msxc::is_mapped $address {$signature}\]" msxc::started]
    variable timer [after time 30 {msxc::complain "the cartridge never started"}]
}

proc started {} {
    variable at_init
    variable offset
    debug remove_bp $at_init
    set ::lines [expr {[debug read memory 0x2B] & 128 ? 313 : 262}]
    set frame [expr {$::lines * 228}]
    set phase [expr {([machine_info VDP_msx_y_pos] - 192) * 228 + [machine_info VDP_cycle_in_line] / 6}]
    # The VDP interrupts 34 cycles into the line below the picture.
    set offset [expr {($phase - 34 - [cycles]) % $frame}]
    set ::VDP.too_fast_vram_access_callback {msxc::too_fast}
    set ::di_halt_callback {msxc::endless_halt}
    set ::invalid_psg_directions_callback {msxc::unsafe_psg}
    stopped none
}

proc complain {what} {
    send ! [format "%s, near %04Xh" $what [reg PC]]
    serve
}

proc too_fast {args} {complain "VRAM was accessed too fast"}
proc endless_halt {args} {complain "the Z80 halted with interrupts off"}
proc unsafe_psg {args} {complain "unsafe bits were written to PSG register 7"}

proc video {} {
    binary encode base64 [debug read_block {VDP regs} 0 8][debug read_block VRAM 0 16384]
}

proc hold {args} {
    variable joysticks [lrange $args 9 10]
    variable wired
    set row 0
    foreach keys [lrange $args 0 8] {
        keymatrixup $row [expr {$keys ^ 255}]
        keymatrixdown $row $keys
        incr row
    }
    # No script can move a joystick, so what the Z80 reads from its port is changed afterwards.
    # Without some breakpoint, openMSX would not stop right after that instruction.
    if {$joysticks ne {0 0} && ![info exists wired]} {
        set wired [debug set_bp 0xFFFF 0]
        debug set_watchpoint write_io 0xA0 {} {set msxc::psg_register [expr {$::wp_last_value & 15}]}
        debug set_watchpoint read_io 0xA2 {$msxc::psg_register == 14} {
            debug set_condition -once 1 msxc::press_joystick
        }
    }
}

proc press_joystick {} {
    variable joysticks
    binary scan [debug read_block memory [expr {[reg PC] - 2}] 2] cucu first second
    set target [expr {$first == 0xED ? [string index BCDEHLFA [expr {$second / 8 % 8}]] : "A"}]
    set port [expr {[debug read {PSG regs} 15] / 64 % 2}]
    reg $target [expr {[reg $target] & ~[lindex $joysticks $port]}]
}

}

set save_settings_on_exit off
set throttle off
set mute on
after time 0 {msxc::send = ready; msxc::serve}
