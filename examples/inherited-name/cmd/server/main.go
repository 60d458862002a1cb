// Command server shows where an API server takes the map.
package main

import (
	"fmt"

	"example.com/shop/openapi"
	namer "k8s.io/apiserver/pkg/endpoints/openapi"
	"k8s.io/apiserver/pkg/server"
)

func main() {
	config := server.DefaultOpenAPIV3Config(openapi.GetOpenAPIDefinitions, namer.NewDefinitionNamer())
	fmt.Println(len(config.Definitions), "definitions")
}
