"""The code with which a wheel is verified, unless the user gives some. It runs in the wheel's venv."""

_TENSORFLOW = """\
import tensorflow as tf

product = tf.matmul([[1.0, 2.0], [3.0, 4.0]], [[5.0, 6.0], [7.0, 8.0]]).numpy().tolist()
assert product == [[19.0, 22.0], [43.0, 50.0]], f"tf.matmul gave {product}"
print(f"TensorFlow {tf.__version__} computed [[1, 2], [3, 4]] @ [[5, 6], [7, 8]] = {product}")
if tf.test.is_built_with_cuda():
    print(f"It is built for CUDA, and sees {len(tf.config.list_physical_devices('GPU'))} GPU(s).")
"""

_LITE = """\
import base64

import numpy
import tflite_runtime
from tflite_runtime.interpreter import Interpreter

# A model of one MUL operator over two tensors of four floats, as flatc writes it for TensorFlow Lite's schema.
MODEL = base64.b64decode(
    "GAAAAFRGTDMAAA4AFAAEAAgADAAAABAADgAAAAMAAADkAAAAFAAAAAQAAAABAAAABAAAAKj///8BAAAAEAAAAAwAFAAEAAgADAAQAAwAAABsAAAA"
    "XAAAAFAAAAAEAAAAAQAAABQAAAAAAA4AFAAAAAgADAAHABAADgAAAAAAABUcAAAAEAAAAAgAAAAEAAQABAAAAAEAAAACAAAAAgAAAAAAAAABAAAA"
    "AQAAAAIAAAACAAAAAAAAAAEAAAADAAAANAAAABgAAAAEAAAA3v///wQAAAABAAAABAAAAO7///8EAAAAAQAAAAQAAAAAAAYACAAEAAYAAAAEAAAA"
    "AQAAAAQAAAABAAAAEAAAAAwADAAHAAAAAAAIAAwAAAAAAAASEgAAAA=="
)

interpreter = Interpreter(model_content=MODEL)
interpreter.allocate_tensors()
for tensor, values in zip(interpreter.get_input_details(), ([1, 2, 3, 4], [5, 6, 7, 8])):
    interpreter.set_tensor(tensor["index"], numpy.array(values, dtype=numpy.float32))
interpreter.invoke()
product = interpreter.get_tensor(interpreter.get_output_details()[0]["index"]).tolist()
assert product == [5, 12, 21, 32], f"The model gave {product}"
print(f"TensorFlow Lite {tflite_runtime.__version__} computed [1, 2, 3, 4] * [5, 6, 7, 8] = {product}")
"""

USUAL_CODE = {"tensorflow": _TENSORFLOW, "tflite_runtime": _LITE}  # by the package that is imported

ON_THE_GPU = """\
import tensorflow as tf

gpus = tf.config.list_physical_devices("GPU")
assert tf.test.is_built_with_cuda(), "This TensorFlow was built without CUDA."
assert gpus, "nvidia-smi lists a GPU, but TensorFlow finds none: CUDA's libraries did not load."
tf.config.set_soft_device_placement(False)  # Else a failure would move quietly to the CPU.
for index, gpu in enumerate(gpus):
    with tf.device(f"/GPU:{index}"):
        # The product comes from cuBLAS; the sum runs a kernel that this build compiled.
        total = tf.reduce_sum(tf.matmul([[1.0, 2.0], [3.0, 4.0]], [[5.0, 6.0], [7.0, 8.0]]))
    assert float(total) == 134, f"{total.device} computed {total}"
    print(f"{tf.config.experimental.get_device_details(gpu).get('device_name')} computed {total} on {total.device}")
"""
