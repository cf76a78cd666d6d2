# Written by tools/write_stubs.py. Do not edit.
# mypy: disable-error-code="misc,override,overload-cannot-match,overload-overlap"


from . import cpp_extension as cpp_extension
from . import dlpack as dlpack
from . import download as download
from . import environment as environment
from . import environments as environments
from . import gast as gast
from . import layers_utils as layers_utils
from . import log_helper as log_helper
from . import ordered_set as ordered_set
from . import unique_name as unique_name
from paddle_jax.utils.layers_utils import assert_same_structure as assert_same_structure
from paddle_jax.utils.layers_utils import convert_to_list as convert_to_list
from paddle_jax.utils.environment import deprecated as deprecated
from paddle_jax.utils.layers_utils import flatten as flatten
from paddle_jax.utils.layers_utils import is_sequence as is_sequence
from paddle_jax.utils.layers_utils import map_structure as map_structure
from paddle_jax.utils.layers_utils import pack_sequence_as as pack_sequence_as
from paddle_jax.utils.environment import require_version as require_version
from paddle_jax.utils.environment import run_check as run_check
from paddle_jax.utils.environment import try_import as try_import
