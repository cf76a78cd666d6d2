"""The protobuf messages of Paddle's older Programs, which Paddle calls `framework_pb2`."""

from __future__ import annotations

from typing import Any

from google.protobuf import descriptor_pb2, descriptor_pool, message_factory
from google.protobuf.internal.enum_type_wrapper import EnumTypeWrapper

_MESSAGES = {
    "Version": "1 version int64?=0",
    "Complex": "1 r double, 2 i double",
    "Scalar": "1 type Type, 2 b bool?, 3 i int64?, 4 r double?, 5 c Complex?",
    "OpDesc": "3 type string, 1 inputs Var*, 2 outputs Var*, 4 attrs Attr*, 5 is_target bool?",
    "OpDesc.Attr": """1 name string, 2 type AttrType, 3 i int32?, 4 f float?, 5 s string?,
        6 ints int32*, 7 floats float*, 8 strings string*, 10 b bool?, 11 bools bool*,
        12 block_idx int32?, 13 l int64?, 14 blocks_idx int32*, 15 longs int64*,
        16 float64s double*, 17 var_name string?, 18 vars_name string*, 19 float64 double?,
        20 scalar Scalar?, 21 scalars Scalar*""",
    "OpDesc.Var": "1 parameter string, 2 arguments string*",
    "OpProto": "1 type string, 2 inputs Var*, 3 outputs Var*, 4 attrs Attr*, 5 comment string",
    "OpProto.Var": """1 name string, 2 comment string, 3 duplicable bool?, 4 intermediate bool?,
        5 dispensable bool?, 6 extra bool?, 7 quant bool?""",
    "OpProto.Attr": """1 name string, 2 type AttrType, 3 comment string, 4 generated bool?,
        5 extra bool?, 6 quant bool?, 7 support_tensor bool?""",
    "VarType": """1 type Type, 2 selected_rows TensorDesc?, 3 dense_tensor DenseTensorDesc?,
        4 tensor_array DenseTensorArrayDesc?, 5 reader ReaderDesc?, 7 tuple Tuple?,
        8 string TensorDesc?, 9 strings TensorDesc?, 10 vocab TensorDesc?,
        11 sparse_coo TensorDesc?, 12 sparse_csr TensorDesc?""",
    "VarType.TensorDesc": "1 data_type Type, 2 dims int64*",
    "VarType.DenseTensorDesc": "1 tensor TensorDesc, 2 legacy_lod_level int32?",
    "VarType.DenseTensorArrayDesc": "1 tensor TensorDesc, 2 legacy_lod_level int32?",
    "VarType.ReaderDesc": "1 dense_tensor DenseTensorDesc*",
    "VarType.Tuple": "1 element_type Type*",
    "VarDesc": """1 name string, 2 type VarType, 3 persistable bool?, 4 need_check_feed bool?,
        5 is_parameter bool?, 6 stop_gradient bool?, 7 attrs Attr*""",
    "VarDesc.Attr": "1 name string, 2 type AttrType, 3 i int32?, 4 s string?, 5 ints int32*",
    "BlockDesc": """1 idx int32, 2 parent_idx int32, 3 vars VarDesc*, 4 ops OpDesc*,
        5 forward_block_idx int32?=-1""",
    "OpVersion": "1 version int32",
    "OpVersionMap": "1 pair OpVersionPair*",
    "OpVersionMap.OpVersionPair": "1 op_name string, 2 op_version OpVersion",
    "ProgramDesc": "1 blocks BlockDesc*, 4 version Version?, 5 op_version_map OpVersionMap?",
}
"""A field is "number name type". After the type, ? is optional, * repeated, and = a default."""
_ENUMS = {
    "AttrType": {
        0: """INT FLOAT STRING INTS FLOATS STRINGS BOOLEAN BOOLEANS BLOCK LONG BLOCKS LONGS FLOAT64S
            VAR VARS FLOAT64 SCALAR SCALARS"""
    },
    "Scalar.Type": {1: "BOOLEAN LONG FLOAT64 COMPLEX128"},
    "VarType.Type": {
        0: """BOOL INT16 INT32 INT64 FP16 FP32 FP64 DENSE_TENSOR SELECTED_ROWS FEED_MINIBATCH
            FETCH_LIST STEP_SCOPES LOD_RANK_TABLE DENSE_TENSOR_ARRAY PLACE_LIST READER""",
        17: """RAW TUPLE SIZE_T UINT8 INT8 BF16 COMPLEX64 COMPLEX128 STRING STRINGS VOCAB FEED_LIST
            PSTRING SPARSE_COO SPARSE_CSR FP8_E4M3FN FP8_E5M2""",
        36: "UINT16 UINT32 UINT64",
    },
}
"""Runs of consecutive values, by their first number."""
_Field = descriptor_pb2.FieldDescriptorProto
_LABELS = {"?": _Field.LABEL_OPTIONAL, "*": _Field.LABEL_REPEATED}


def _field(text: str) -> Any:
    number, name, kind = text.split()
    kind, _, default = kind.partition("=")
    label, kind = _LABELS.get(kind[-1], _Field.LABEL_REQUIRED), kind.rstrip("?*")
    typed = {"type": f"TYPE_{kind.upper()}"} if kind.islower() else {"type_name": kind}
    return _Field(
        name=name, number=int(number), label=label, default_value=default or None, **typed
    )


def _described() -> Any:
    file = descriptor_pb2.FileDescriptorProto(
        name="framework.proto", package="paddle.framework.proto"
    )
    owners: dict[str, Any] = {"": file}
    for path, fields in _MESSAGES.items():
        outer, _, name = path.rpartition(".")
        siblings = owners[outer].nested_type if outer else file.message_type
        owners[path] = siblings.add(name=name, field=map(_field, fields.split(",")))
    for path, runs in _ENUMS.items():
        outer, _, name = path.rpartition(".")
        values = owners[outer].enum_type.add(name=name).value
        for first, names in runs.items():
            for number, each in enumerate(names.split(), first):
                values.add(name=each, number=number)
    # A pool of its own lets real Paddle be imported beside it.
    return descriptor_pool.DescriptorPool().AddSerializedFile(file.SerializeToString())


DESCRIPTOR = _described()
AttrType = EnumTypeWrapper(DESCRIPTOR.enum_types_by_name["AttrType"])
MESSAGES = {
    name: message_factory.GetMessageClass(each)
    for name, each in DESCRIPTOR.message_types_by_name.items()
}
globals().update(MESSAGES | dict(AttrType.items()))
