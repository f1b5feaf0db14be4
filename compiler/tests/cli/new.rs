//! `msxc new`.

use crate::folder::{Folder, Said};

#[test]
fn every_template_passes_its_tests_on_every_machine() {
    for template in ["collect", "platform", "shooter", "basic"] {
        let folder = Folder::new();
        folder.msxc(&format!("new my.game-é --template {template}")).succeeds(&["msxc run"]);
        folder.msxc("test --machines all --deny-warnings").succeeds(&["my.game-é.test"]);
    }
}

#[test]
fn it_replaces_nothing() {
    let folder = Folder::new().with("a/a.test", "mine").with("b/.gitignore", "mine");
    folder.msxc("new a").fails(&["will not write over a/a.test"]);
    assert!(!folder.path("a/a.game").exists());
    Said::by(folder.command("new .").current_dir(folder.path("b"))).succeeds(&["b.game"]);
    assert_eq!([folder.text("a/a.test"), folder.text("b/.gitignore")], ["mine", "mine"]);
    folder.msxc("new b/..").fails(&["cannot name a game after"]);
}
