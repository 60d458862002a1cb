package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/install"
	v1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/validation"
	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	resources "k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	kubejson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

var scheme = func() *runtime.Scheme {
	scheme := runtime.NewScheme()
	install.Install(scheme)
	return scheme
}()

var strictDecoder = serializer.NewCodecFactory(scheme, serializer.EnableStrict).UniversalDeserializer()

// decode reads a CRD around schema as the server does under strict field validation.
func decode(schema any, status bool) (*apiextensions.CustomResourceDefinition, error) {
	version := object{"name": "v1", "served": true, "storage": true, "schema": object{"openAPIV3Schema": schema}}
	if status {
		version["subresources"] = object{"status": object{}}
	}
	body := must(json.Marshal(object{
		"apiVersion": "apiextensions.k8s.io/v1",
		"kind":       "CustomResourceDefinition",
		"metadata":   object{"name": "things.example.com"},
		"spec": object{
			"group":    "example.com",
			"scope":    "Cluster",
			"names":    object{"plural": "things", "kind": "Thing"},
			"versions": []any{version},
		},
	}))
	var external v1.CustomResourceDefinition
	if _, _, err := strictDecoder.Decode(body, nil, &external); err != nil {
		return nil, err
	}
	scheme.Default(&external)
	var crd apiextensions.CustomResourceDefinition
	return &crd, scheme.Convert(&external, &crd, nil)
}

// refusals gives the server's reasons not to create a CRD with schema, in a fixed order.
func refusals(schema any, status bool) field.ErrorList {
	crd, err := decode(schema, status)
	if err != nil {
		return field.ErrorList{field.InternalError(field.NewPath("decoding"), err)}
	}
	reasons := validation.ValidateCustomResourceDefinition(context.Background(), crd)
	slices.SortFunc(reasons, func(a, b *field.Error) int { return cmp.Compare(a.Field, b.Field) })
	return reasons
}

// store says how the server would change or refuse resource, under a schema that it has accepted.
func store(schema, resource any) error {
	props := must(decode(schema, false)).Spec.Validation.OpenAPIV3Schema
	shape := must(structural.NewStructural(props))
	var sent any
	if err := kubejson.Unmarshal(must(json.Marshal(resource)), &sent); err != nil {
		return err
	}
	kept := runtime.DeepCopyJSONValue(sent)
	pruning.Prune(kept, shape, true)
	defaulting.PruneNonNullableNullsWithoutDefaults(kept, shape)
	if !reflect.DeepEqual(sent, kept) {
		return fmt.Errorf("stored as %s", must(json.Marshal(kept)))
	}
	validator, _, err := resources.NewSchemaValidator(props)
	if err != nil {
		return err
	}
	return resources.ValidateCustomResource(nil, kept, validator).ToAggregate()
}
