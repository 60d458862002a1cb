module example.com/shop

go 1.25.0

require (
	k8s.io/apiserver v0.35.0
	k8s.io/kube-openapi v0.0.0-20250910181357-589584f1c912
)
