package v1

// Header starts every object, as TypeMeta does in Kubernetes.
type Header struct {
	Kind string `json:"kind,omitempty"`
}

// Receipt was added after the methods were generated.
type Receipt struct {
	Header `json:",inline"`
	Total  int64 `json:"total"`
}
