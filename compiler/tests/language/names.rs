//! What a name means where an actor and its art share it.

use crate::passes;

#[test]
fn a_parameters_type_picks_among_namesakes() {
    let art = |name| format!("sprite {name} white {{\n{}}}\n", "########\n".repeat(8));
    let game = "
        actor hero { look cape; at 8, 8 }
        var place = 0
        fn dress(outfit: sprite) { hero.look = outfit }
        fn show(who) { place = who.x }
        after 1 { dress(hero); show(hero) }
    ";
    let test = "test \"it\"\n    wait 5\n    expect hero.look == hero and place == 8\n";
    passes(&[&art("cape"), &art("hero"), game].concat(), test);
}
