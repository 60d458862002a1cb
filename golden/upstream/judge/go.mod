// Each generation's module requires this one and chooses the version of all that it imports.
module goapi-names.test/judge

go 1.26.0
