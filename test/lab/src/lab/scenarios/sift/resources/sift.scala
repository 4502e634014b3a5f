import org.apache.hadoop.io.{LongWritable, Text}
import org.apache.hadoop.mapred.TextInputFormat
import org.apache.spark.rdd.HadoopRDD

(sc.hadoopFile[LongWritable, Text, TextInputFormat]("/audit", 5).asInstanceOf[HadoopRDD[LongWritable, Text]]
  .mapPartitionsWithInputSplit((split, lines) => Iterator(split.toString) ++ lines.map(_._2.toString))
  .pipe("sh sift.py").saveAsTextFile("/sifted/spark"))

sc.textFile("/audit", 5).pipe("sh sift.py").repartition(2).saveAsTextFile("/sifted/spark-shuffled")

System.exit(0)
