module example.com/shop

go 1.25.0

require (
	k8s.io/apiserver v0.34.0
	k8s.io/kube-openapi v0.0.0-20250710124328-f3f2b991d03b
)
