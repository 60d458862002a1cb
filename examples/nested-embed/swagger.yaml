# Made from protobuf, which nests every embedded struct.
swagger: "2.0"
info: {title: Shop, version: v1}
paths: {}
definitions:
  v1.Coupon:
    type: object
    required: [code]
    properties:
      reference:
        $ref: "#/definitions/v1.Reference"
      code:
        type: string
  v1.Reference:
    type: object
    required: [name]
    properties:
      name:
        type: string
