"""The programs with which TensorFlow's wheels and libraries are verified."""

import base64

_TENSORFLOW = """\
import tensorflow as tf

product = tf.matmul([[1.0, 2.0], [3.0, 4.0]], [[5.0, 6.0], [7.0, 8.0]]).numpy().tolist()
assert product == [[19.0, 22.0], [43.0, 50.0]], f"tf.matmul gave {product}"
print(f"TensorFlow {tf.__version__} computed [[1, 2], [3, 4]] @ [[5, 6], [7, 8]] = {product}")
if tf.test.is_built_with_cuda():
    print(f"It is built for CUDA, and sees {len(tf.config.list_physical_devices('GPU'))} GPU(s).")
"""

# A model of one MUL operator over two tensors of four floats, as flatc writes it for TensorFlow Lite's schema.
_MODEL = (
    "GAAAAFRGTDMAAA4AFAAEAAgADAAAABAADgAAAAMAAADkAAAAFAAAAAQAAAABAAAABAAAAKj///8BAAAAEAAAAAwAFAAEAAgADAAQAAwAAABsAAAA"
    "XAAAAFAAAAAEAAAAAQAAABQAAAAAAA4AFAAAAAgADAAHABAADgAAAAAAABUcAAAAEAAAAAgAAAAEAAQABAAAAAEAAAACAAAAAgAAAAAAAAABAAAA"
    "AQAAAAIAAAACAAAAAAAAAAEAAAADAAAANAAAABgAAAAEAAAA3v///wQAAAABAAAABAAAAO7///8EAAAAAQAAAAQAAAAAAAYACAAEAAYAAAAEAAAA"
    "AQAAAAQAAAABAAAAEAAAAAwADAAHAAAAAAAIAAwAAAAAAAASEgAAAA=="
)

_LITE = """\
import base64

import numpy
import tflite_runtime
from tflite_runtime.interpreter import Interpreter

interpreter = Interpreter(model_content=base64.b64decode("MODEL"))
interpreter.allocate_tensors()
for tensor, values in zip(interpreter.get_input_details(), ([1, 2, 3, 4], [5, 6, 7, 8])):
    interpreter.set_tensor(tensor["index"], numpy.array(values, dtype=numpy.float32))
interpreter.invoke()
product = interpreter.get_tensor(interpreter.get_output_details()[0]["index"]).tolist()
assert product == [5, 12, 21, 32], f"The model gave {product}"
print(f"TensorFlow Lite {tflite_runtime.__version__} computed [1, 2, 3, 4] * [5, 6, 7, 8] = {product}")
""".replace("MODEL", _MODEL)

LITE_IN_C = """\
#include <stdio.h>
#include "tensorflow/lite/c/c_api.h"

static const _Alignas(16) unsigned char model[] = {MODEL};

int main(void) {
  float inputs[2][4] = {{1, 2, 3, 4}, {5, 6, 7, 8}}, out[4] = {0};
  TfLiteInterpreter* lite = TfLiteInterpreterCreate(TfLiteModelCreate(model, sizeof model), NULL);
  if (!lite || TfLiteInterpreterAllocateTensors(lite) != kTfLiteOk) return puts("The model did not load."), 1;
  for (int i = 0; i < 2; i++)
    TfLiteTensorCopyFromBuffer(TfLiteInterpreterGetInputTensor(lite, i), inputs[i], sizeof inputs[i]);
  TfLiteInterpreterInvoke(lite);
  TfLiteTensorCopyToBuffer(TfLiteInterpreterGetOutputTensor(lite, 0), out, sizeof out);
  printf("TensorFlow Lite %s computed [1, 2, 3, 4] * [5, 6, 7, 8] = [%g, %g, %g, %g]\\n",
         TfLiteVersion(), out[0], out[1], out[2], out[3]);
  return !(out[0] == 5 && out[1] == 12 && out[2] == 21 && out[3] == 32);
}
""".replace("MODEL", ",".join(map(str, base64.b64decode(_MODEL))))

TENSORFLOW_IN_C = """\
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include "tensorflow/c/c_api.h"
#include "tensorflow/c/eager/c_api.h"

static TF_Status* status;

static void require_ok(void) {
  if (TF_GetCode(status) != TF_OK) puts(TF_Message(status)), exit(1);
}

int main(void) {
  float inputs[2][4] = {{1, 2, 3, 4}, {5, 6, 7, 8}};
  int64_t shape[] = {2, 2};
  status = TF_NewStatus();
  TFE_Context* context = TFE_NewContext(TFE_NewContextOptions(), status);
  require_ok();
  TFE_Op* multiply = TFE_NewOp(context, "MatMul", status);
  require_ok();
  for (int i = 0; i < 2; i++) {
    TF_Tensor* tensor = TF_AllocateTensor(TF_FLOAT, shape, 2, sizeof inputs[i]);
    memcpy(TF_TensorData(tensor), inputs[i], sizeof inputs[i]);
    TFE_OpAddInput(multiply, TFE_NewTensorHandle(tensor, status), status);
    require_ok();
  }
  TFE_TensorHandle* product;
  int count = 1;
  TFE_Execute(multiply, &product, &count, status);
  require_ok();
  float* out = TF_TensorData(TFE_TensorHandleResolve(product, status));
  printf("TensorFlow %s computed [[1, 2], [3, 4]] @ [[5, 6], [7, 8]] = [[%g, %g], [%g, %g]]\\n",
         TF_Version(), out[0], out[1], out[2], out[3]);
  return !(out[0] == 19 && out[1] == 22 && out[2] == 43 && out[3] == 50);
}
"""

USUAL_CODE = {"tensorflow": _TENSORFLOW, "tflite_runtime": _LITE}  # by the package that is imported

ON_THE_GPU = """\
import tensorflow as tf

gpus = tf.config.list_physical_devices("GPU")
assert tf.test.is_built_with_cuda(), "This TensorFlow was built without CUDA."
assert gpus, "This host has a GPU, but TensorFlow finds none: CUDA's libraries or its driver did not load."
tf.config.set_soft_device_placement(False)  # Else a failure would move quietly to the CPU.
for index, gpu in enumerate(gpus):
    with tf.device(f"/GPU:{index}"):
        # The product comes from cuBLAS; the sum runs a kernel that this build compiled.
        total = tf.reduce_sum(tf.matmul([[1.0, 2.0], [3.0, 4.0]], [[5.0, 6.0], [7.0, 8.0]]))
    assert float(total) == 134, f"{total.device} computed {total}"
    print(f"{tf.config.experimental.get_device_details(gpu).get('device_name')} computed {total} on {total.device}")
"""
