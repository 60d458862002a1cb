package v1

// Cart is what a customer is about to buy.
type Cart struct {
	Items []Item `json:"items,omitempty"`
}

// Item is one line of a cart.
type Item struct {
	Name string `json:"name"`
}
