// Package v1 is the shop's API.
package v1

// Reference names another object.
type Reference struct {
	Name string `json:"name"`
}

// Coupon is written as {"name": "spring", "code": "S25"}.
type Coupon struct {
	Reference `json:",inline"`
	Code      string `json:"code"`
}
