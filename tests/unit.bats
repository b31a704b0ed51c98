#!/usr/bin/env bats
load helpers

@test "the unit and property tests pass" {
  "$FANFOLD_BUILD/tests/unit"
}
