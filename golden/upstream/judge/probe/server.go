package probe

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	gnostic2 "github.com/google/gnostic-models/openapiv2"
	gnostic3 "github.com/google/gnostic-models/openapiv3"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	kubejson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/managedfields"
	namer "k8s.io/apiserver/pkg/endpoints/openapi"
	"k8s.io/kube-openapi/pkg/builder"
	"k8s.io/kube-openapi/pkg/builder3"
	"k8s.io/kube-openapi/pkg/common"
	"k8s.io/kube-openapi/pkg/handler"
	"k8s.io/kube-openapi/pkg/spec3"
	"k8s.io/kube-openapi/pkg/util"
	"k8s.io/kube-openapi/pkg/util/proto"
	"k8s.io/kube-openapi/pkg/validation/spec"
)

var info = &spec.Info{InfoProps: spec.InfoProps{Title: "Judged", Version: "1"}}

// server is the part of an API server that turns a map into documents.
type server struct {
	scheme *runtime.Scheme
	v2     *common.Config
	v3     *common.OpenAPIV3Config
	// visited collects the keys that the v3 builder asks about.
	visited map[string]bool
}

func (s Subject) newServer() (*server, error) {
	srv := &server{scheme: runtime.NewScheme(), visited: map[string]bool{}}
	for _, add := range s.Schemes {
		if err := add(srv.scheme); err != nil {
			return nil, err
		}
	}
	name := namer.NewDefinitionNamer(srv.scheme).GetDefinitionName
	srv.v2 = &common.Config{Info: info, GetDefinitionName: name, GetDefinitions: s.Definitions}
	srv.v3 = &common.OpenAPIV3Config{
		Info: info,
		GetDefinitionName: func(key string) (string, spec.Extensions) {
			srv.visited[key] = true
			return name(key)
		},
		Definitions: s.Definitions(func(key string) spec.Ref {
			published, _ := name(key)
			return spec.MustCreateRef("#/components/schemas/" + common.EscapeJsonPointer(published))
		}),
	}
	return srv, nil
}

// build returns what /openapi/v2 and /openapi/v3 would define for the keys.
func (srv *server) build(keys []string) (*spec.Swagger, map[string]*spec.Schema, error) {
	v3, err := builder3.BuildOpenAPIDefinitionsForResources(srv.v3, keys...)
	if err != nil {
		return nil, nil, err
	}
	v2, err := builder.BuildOpenAPIDefinitionsForResources(srv.v2, keys...)
	if err != nil {
		return nil, nil, err
	}
	v2.Definitions = handler.PruneDefaults(v2.Definitions)
	return v2, v3, nil
}

type kind struct {
	schema.GroupVersionKind
	goType reflect.Type
}

// kinds returns the subject's own types that its AddToScheme functions register.
func (s Subject) kinds(scheme *runtime.Scheme) []kind {
	var kinds []kind
	for gvk, t := range scheme.AllKnownTypes() {
		if slices.Contains(s.Types, t) {
			kinds = append(kinds, kind{gvk, t})
		}
	}
	slices.SortFunc(kinds, func(a, b kind) int { return strings.Compare(a.String(), b.String()) })
	return kinds
}

// serve starts the server's OpenAPI machinery, then uses the documents as kubectl and apply do.
func (s Subject) serve(report *Report) {
	if s.Definitions == nil {
		return
	}
	try := func(stage, kind string, step func() error) bool {
		err := guard(step)
		if err != nil {
			report.Faults = append(report.Faults, Fault{stage, kind, err.Error()})
		}
		return err == nil
	}
	var (
		kinds     []kind
		v2        *spec.Swagger
		v3        map[string]*spec.Schema
		converter managedfields.TypeConverter
	)
	started := try("start", "", func() error {
		srv, err := s.newServer()
		if err != nil {
			return err
		}
		kinds = s.kinds(srv.scheme)
		var keys []string
		for _, k := range kinds {
			facts := report.Types[goName(k.goType)]
			for _, t := range s.reached(k.goType) {
				facts.Reaches = append(facts.Reaches, goName(t))
			}
			keys = append(keys, util.GetCanonicalTypeName(reflect.New(k.goType).Interface()))
		}
		if v2, v3, err = srv.build(keys); err != nil {
			return err
		}
		report.Published = slices.Sorted(maps.Keys(srv.visited))
		for _, facts := range report.Types {
			facts.Published = srv.visited[facts.Lookup]
		}
		converter, err = managedfields.NewTypeConverter(v3, false)
		return err
	})
	if !started || len(kinds) == 0 {
		return
	}
	try("parse", "", func() error { return errors.Join(parseV2(v2), parseV3(v3)) })
	document := published{v3, s.OptedOut}
	try("resolve", "", document.resolve)
	for _, k := range kinds {
		object := map[string]any{}
		try("shape", goName(k.goType), func() error {
			data, err := filler{}.written(k.goType)
			if err != nil {
				return err
			}
			if err := kubejson.Unmarshal(data, &object); err != nil {
				return err
			}
			return document.compareKind(k.GroupVersionKind, object)
		})
		try("apply", goName(k.goType), func() error {
			applied := &unstructured.Unstructured{Object: object}
			applied.SetGroupVersionKind(k.GroupVersionKind)
			_, err := converter.ObjectToTyped(applied)
			return err
		})
	}
}

func parseV2(document *spec.Swagger) error {
	data, err := json.Marshal(document)
	if err != nil {
		return err
	}
	parsed, err := gnostic2.ParseDocument(data)
	if err == nil {
		_, err = proto.NewOpenAPIData(parsed)
	}
	return err
}

func parseV3(schemas map[string]*spec.Schema) error {
	data, err := json.Marshal(&spec3.OpenAPI{Version: "3.0.0", Info: info, Paths: &spec3.Paths{}, Components: &spec3.Components{Schemas: schemas}})
	if err != nil {
		return err
	}
	parsed, err := gnostic3.ParseDocument(data)
	if err == nil {
		_, err = proto.NewOpenAPIV3Data(parsed)
	}
	return err
}

// definitions publishes every entry of the map that the builders can.
func (s Subject) definitions() Report {
	report := Report{V2: map[string]json.RawMessage{}, V3: map[string]json.RawMessage{}, Unbuilt: map[string]string{}}
	if s.Definitions == nil {
		return report
	}
	err := guard(func() error {
		srv, err := s.newServer()
		if err != nil {
			return err
		}
		var keys []string
		for _, key := range slices.Sorted(maps.Keys(srv.v3.Definitions)) {
			if _, err := builder3.BuildOpenAPIDefinitionsForResources(srv.v3, key); err != nil {
				report.Unbuilt[key] = err.Error()
			} else {
				keys = append(keys, key)
			}
		}
		v2, v3, err := srv.build(keys)
		if err != nil {
			return err
		}
		return errors.Join(encodeEach(v2.Definitions, report.V2), encodeEach(v3, report.V3))
	})
	if err != nil {
		report.Faults = []Fault{{Stage: "start", Detail: err.Error()}}
	}
	return report
}

func encodeEach[S any](schemas map[string]S, into map[string]json.RawMessage) (err error) {
	for name, schema := range schemas {
		if into[name], err = json.Marshal(schema); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}
